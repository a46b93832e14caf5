package dev.swaprace.internal.suite;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import java.io.File;
import java.io.IOException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Know which files have changed since a commit, with those that git does not track yet. */
public final class ChangedFiles {
  private final @Nullable Set<String> paths;

  private ChangedFiles(@Nullable Set<String> paths) {
    this.paths = paths;
  }

  /** Ask git. With no commit, every file counts as changed. */
  public static ChangedFiles since(String commit, String here) {
    if (commit.isEmpty()) {
      return new ChangedFiles(null);
    }
    String top = git(here, commit, "rev-parse", "--show-toplevel").stripTrailing();
    String id =
        git(here, commit, "rev-parse", "--verify", "--end-of-options", commit + "^{commit}")
            .strip();
    String names =
        git(top, commit, "diff", "--name-only", "--no-renames", "-z", id, "--")
            + git(top, commit, "ls-files", "-z", "--others", "--exclude-standard");
    return new ChangedFiles(
        Stream.of(names.split("\0"))
            .filter(name -> !name.isEmpty())
            .map(name -> Paths.join(top, name))
            .collect(toSet()));
  }

  private static String git(String directory, String commit, String... arguments) {
    try {
      Process git =
          new ProcessBuilder(Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
              .directory(new File(directory))
              .start();
      String out = Bytes.decode(git.getInputStream().readAllBytes());
      String complaint =
          Bytes.decode(git.getErrorStream().readAllBytes()).lines().findFirst().orElse("");
      if (git.onExit().join().exitValue() != 0) {
        throw new UsageException(
            "git cannot say what has changed since "
                + commit
                + " ("
                + complaint
                + "). Run in a checkout that has this commit; a shallow clone must fetch it"
                + " first.");
      }
      return out;
    } catch (IOException e) {
      throw new UsageException("The option since needs git, which cannot be run. Install it.", e);
    }
  }

  boolean touch(Site site) {
    return paths == null
        || site.frames().stream().anyMatch(frame -> !frame.isStandard() && hold(paths, frame));
  }

  /**
   * A class file has only its source's bare name, and that need not lie in its package's directory.
   */
  private static boolean hold(Set<String> paths, Frame frame) {
    if (frame.path() != null) {
      return paths.contains(Resolver.realPath(frame.path()));
    }
    String inPackage =
        frame.className().substring(0, frame.className().lastIndexOf('.') + 1).replace('.', '/');
    return paths.stream()
        .anyMatch(
            path ->
                path.endsWith("/" + inPackage + frame.file())
                    || (path.endsWith("/" + frame.file()) && declares(path, inPackage)));
  }

  private static boolean declares(String path, String inPackage) {
    String source = Objects.requireNonNullElse(Fs.smallFile(path, 1 << 23), "");
    return source.contains("package " + inPackage.replaceFirst("/$", "").replace('/', '.'));
  }
}
