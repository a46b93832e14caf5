package dev.swaprace.internal.agent;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Spelling;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.internal.targets.suite.Sighting;
import dev.swaprace.model.Kind;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turn the paths of this JVM's calls into absolute ones, and know which lie in the tests' own temp
 * directories.
 */
final class TempPaths {
  private static final int MAX_REMEMBERED = 20_000;

  private final String first = System.getProperty("java.io.tmpdir", "/tmp");
  private final String here = new File("").getAbsolutePath();
  private final Map<String, List<String>> spellings = new HashMap<>();
  private final Map<String, Boolean> made = new Recent<>(MAX_REMEMBERED);

  synchronized Sighting of(Request request, Site site) {
    List<String> paths = new ArrayList<>();
    List<Kind> kinds = new ArrayList<>();
    int temporary = -1;
    for (PathArgument argument : request.paths()) {
      String path = absolute(argument);
      Kind kind = kind(path);
      String top = topOf(path);
      if (path.equals(top) && kind == Kind.MISSING) {
        made.put(top, true);
      }
      temporary = top != null && made.get(top) != null ? paths.size() : temporary;
      paths.add(path);
      kinds.add(kind);
    }
    return new Sighting(request, paths, kinds, temporary, site);
  }

  /**
   * Give the entry of the temp directory that a path lies in. A build may name another one once the
   * JVM runs.
   */
  private @Nullable String topOf(String path) {
    for (String given : List.of(first, System.getProperty("java.io.tmpdir", first))) {
      for (String tmp : spellings.computeIfAbsent(given, TempPaths::spelled)) {
        if (Paths.within(path, tmp) && !path.equals(tmp)) {
          return Paths.join(tmp, Paths.split(Paths.below(path, tmp)).get(0));
        }
      }
    }
    return null;
  }

  private static List<String> spelled(String directory) {
    Path path = Path.of(directory).toAbsolutePath().normalize();
    try {
      return List.of(path.toString(), path.toRealPath().toString());
    } catch (IOException missing) {
      return List.of(path.toString());
    }
  }

  private String absolute(PathArgument argument) {
    String path = argument.path();
    int prefix = argument.descriptorPrefix();
    try {
      Path start =
          prefix > 0
              ? Files.readSymbolicLink(Path.of(path.substring(0, prefix)))
              : argument.spelling() == Spelling.DESCRIPTOR_RELATIVE
                  ? Files.readSymbolicLink(Path.of("/proc/self/fd/" + argument.directory()))
                  : Path.of(here);
      return start.resolve(path.substring(prefix)).normalize().toString();
    } catch (IOException | InvalidPathException e) {
      return path;
    }
  }

  private static Kind kind(String path) {
    try {
      BasicFileAttributes found =
          Files.readAttributes(Path.of(path), BasicFileAttributes.class, NOFOLLOW_LINKS);
      return found.isDirectory()
          ? Kind.DIRECTORY
          : found.isRegularFile() ? Kind.FILE : found.isSymbolicLink() ? Kind.LINK : Kind.OTHER;
    } catch (IOException | InvalidPathException e) {
      return Kind.MISSING;
    }
  }
}
