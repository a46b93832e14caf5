package dev.swaprace.internal.audit;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Walk from a path up to {@code /}, looking for a directory in which another user can change the
 * way to it.
 */
final class Ancestors {
  private static final int STICKY = 01000;
  private static final Pattern RANDOM = Pattern.compile(".*\\d{9}.*|tmp\\.?\\w{8,10}");

  /**
   * Hold what is known of a directory.
   *
   * @param open whether other users can get into it
   * @param sticky whether they can take its free names, and no others
   */
  private record Known(Exposure exposure, boolean open, boolean sticky) {}

  private final Map<String, Known> known = new Recent<>();

  /** The names in sticky directories that were free when the program came to them. */
  private final Map<String, Boolean> wasFree = new Recent<>();

  private final Object user = attributes("/proc/self").getOrDefault("uid", 0);
  private volatile boolean stale;

  /**
   * Judge an absolute path.
   *
   * @param exclusive whether the call fails if the name is taken
   */
  Exposure of(String path, boolean exclusive) {
    if (stale) {
      stale = false;
      known.clear();
    }
    if (path.equals("/") || !path.startsWith("/")) {
      return Exposure.PRIVATE;
    }
    Known parent = directory(Paths.parent(path));
    return parent.sticky() && canBeTaken(path, exclusive)
        ? parent.exposure().worse(new Exposure(Exposure.Level.STICKY, path))
        : parent.exposure();
  }

  /** In a sticky directory, what exists and is the user's own is safe. */
  private boolean canBeTaken(String path, boolean exclusive) {
    Object owner = attributes(path, NOFOLLOW_LINKS).get("uid");
    if (owner == null) {
      wasFree.put(path, !exclusive || !RANDOM.matcher(Paths.leaf(path)).matches());
    }
    return (owner != null && isOthers(owner)) || wasFree.getOrDefault(path, false);
  }

  private boolean isOthers(Object owner) {
    return !owner.equals(user) && !owner.equals(0);
  }

  /** Learn that the mode or the owner of a path is about to change. */
  void forget(String path) {
    if (known.containsKey(path)) {
      known.clear();
    }
  }

  /** Learn the same of a path that is not looked at, from any thread. */
  void forgetSoon() {
    stale = true;
  }

  private Known directory(String path) {
    Known found = known.get(path);
    if (found != null) {
      return found;
    }
    Map<String, Object> attributes = attributes(path);
    Exposure above = of(path, false);
    boolean reachable = path.equals("/") || directory(Paths.parent(path)).open();
    if (attributes.isEmpty()) {
      return new Known(above, reachable, false);
    }
    int mode = (Integer) requireNonNull(attributes.get("mode"));
    Object owner = requireNonNull(attributes.get("uid"));
    // A group with its owner's number is, by convention, that user's alone.
    int others =
        isOthers(owner) ? 07 : mode | (owner.equals(attributes.get("gid")) ? 0 : mode >> 3);
    boolean shared = (others & 03) == 03;
    boolean sticky = (mode & STICKY) != 0 && !isOthers(owner);
    Exposure own =
        shared && !sticky
            ? new Exposure(reachable ? Exposure.Level.WRITABLE : Exposure.Level.SHIELDED, path)
            : Exposure.PRIVATE;
    found =
        new Known(own.worse(above), reachable && (others & 01) != 0, shared && sticky && reachable);
    if (Files.isSymbolicLink(Path.of(path))) {
      Known real = directory(Watched.real(path));
      found = new Known(real.exposure().worse(above), real.open(), real.sticky());
    }
    known.put(path, found);
    return found;
  }

  private static Map<String, Object> attributes(String path, LinkOption... options) {
    try {
      return Files.readAttributes(Path.of(path), "unix:mode,uid,gid", options);
    } catch (IOException | InvalidPathException notThere) {
      return Map.of();
    }
  }
}
