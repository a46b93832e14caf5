package dev.swaprace.internal.audit;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.system.text.Paths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;

/** Walk from a directory up to {@code /}, looking for one that other users can write to. */
final class Ancestors {
  private static final int STICKY = 01000;

  private final Map<String, Exposure> known = new Recent<>();
  private final Object user = attributes("/proc/self").getOrDefault("uid", 0);

  /** Judge the directories above an absolute path. */
  Exposure above(String path) {
    return path.equals("/") || !path.startsWith("/") ? Exposure.PRIVATE : of(Paths.parent(path));
  }

  /** Learn that the mode or the owner of a path is about to change. */
  void forget(String path) {
    if (known.containsKey(path)) {
      known.clear();
    }
  }

  private Exposure of(String directory) {
    Exposure exposure = known.get(directory);
    if (exposure != null) {
      return exposure;
    }
    Map<String, Object> attributes = attributes(directory);
    if (attributes.isEmpty()) {
      return above(directory);
    }
    exposure = own(directory, attributes).worse(above(directory));
    if (Files.isSymbolicLink(Path.of(directory))) {
      exposure = exposure.worse(above(Watched.real(directory)));
    }
    known.put(directory, exposure);
    return exposure;
  }

  private Exposure own(String directory, Map<String, Object> attributes) {
    int mode = (Integer) requireNonNull(attributes.get("mode"));
    Object owner = requireNonNull(attributes.get("uid"));
    if (!owner.equals(user) && !owner.equals(0)) {
      return new Exposure(Exposure.Level.WRITABLE, directory);
    }
    // A group with its owner's number is, by convention, that user's alone.
    boolean shared =
        (mode & 002) != 0 || ((mode & 020) != 0 && !owner.equals(attributes.get("gid")));
    return shared
        ? new Exposure(
            (mode & STICKY) == 0 ? Exposure.Level.WRITABLE : Exposure.Level.STICKY, directory)
        : Exposure.PRIVATE;
  }

  private static Map<String, Object> attributes(String path) {
    try {
      return Files.readAttributes(Path.of(path), "unix:mode,uid,gid");
    } catch (IOException | InvalidPathException notThere) {
      return Map.of();
    }
  }
}
