package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Make a call's paths absolute, and say which of them an audit is about. */
final class Watched {
  private static final List<String> KERNEL = List.of("/proc", "/sys", "/dev");
  private static final List<String> SYSTEM =
      List.of("/usr", "/lib", "/lib64", "/bin", "/sbin", "/etc");

  private final Set<String> directories = new LinkedHashSet<>();
  private final Map<String, String> realParents = new Recent<>();
  private @Nullable String ownDirectory;

  /** Take absolute directories; with none, watch all but the system's own. */
  Watched(List<String> watch) {
    for (String directory : watch) {
      directories.add(tidy(directory));
      directories.add(real(directory));
    }
  }

  /**
   * Spell a path from {@code /}.
   *
   * @param process the caller's directory in {@code /proc}
   */
  String absolute(PathArgument argument, String process) {
    String path = argument.path();
    int prefix = argument.descriptorPrefix();
    return tidy(
        switch (argument.spelling()) {
          case ABSOLUTE -> path;
          case CWD_RELATIVE -> workingDirectory(process) + "/" + path;
          case DESCRIPTOR_RELATIVE ->
              destination(process + "/fd/" + argument.directory()) + "/" + path;
          case PROC_SELF_FD ->
              destination(
                      path.substring(0, prefix)
                          .replaceFirst("^/(proc/(thread-)?self|dev)", process))
                  + "/"
                  + path.substring(prefix);
        });
  }

  /** This JVM's own is remembered: it changes only through native code, and reading it is slow. */
  private String workingDirectory(String process) {
    if (!process.equals("/proc/self")) {
      return destination(process + "/cwd");
    }
    if (ownDirectory == null) {
      ownDirectory = destination(process + "/cwd");
    }
    return ownDirectory;
  }

  void forgetWorkingDirectory() {
    ownDirectory = null;
  }

  boolean covers(String path, boolean destructive) {
    if (directories.isEmpty()) {
      boolean kernel = under(path, KERNEL) && !Paths.within(path, "/dev/shm");
      return !kernel && (destructive || !under(path, SYSTEM));
    }
    return under(path, directories)
        || under(
            Paths.join(
                realParents.computeIfAbsent(Paths.parent(path), Watched::real), Paths.leaf(path)),
            directories);
  }

  String othersAre() {
    return directories.isEmpty() ? "on the system's own files" : "outside the watched directories";
  }

  private static boolean under(String path, Collection<String> directories) {
    for (String directory : directories) {
      if (Paths.within(path, directory)) {
        return true;
      }
    }
    return false;
  }

  private static String destination(String link) {
    try {
      return Files.readSymbolicLink(Path.of(link)).toString();
    } catch (IOException closed) {
      return link;
    }
  }

  static String real(String path) {
    try {
      return new File(path).getCanonicalPath();
    } catch (IOException unresolvable) {
      return Paths.parent(path);
    }
  }

  private static String tidy(String path) {
    if (path.startsWith("/")
        && !path.contains("/.")
        && !path.contains("//")
        && !path.endsWith("/")) {
      return path;
    }
    Deque<String> parts = new ArrayDeque<>();
    for (String part : Paths.split(path)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else {
        parts.add(part);
      }
    }
    return "/" + String.join("/", parts);
  }
}
