package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Paths;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Look at entries whose real path is too long for Linux to spell. A target gets there by a link, a
 * descriptor or its working directory, and may go on from there to anywhere.
 */
public final class LongPaths {
  /** Each name past what can be spelled costs every look a system call. */
  private static final int MAX_FURTHER_NAMES = 64;

  private static final int HOLD = Fs.PATH | Fs.DIRECTORY;

  private LongPaths() {}

  /** Say whether the methods here can get at a real path. */
  public static boolean canFollow(String path) {
    String above = path;
    for (int names = 0; names < MAX_FURTHER_NAMES && Fs.isTooLong(above); names++) {
      above = Paths.parent(above);
    }
    return !Fs.isTooLong(above);
  }

  public static Stat lstat(String path) {
    return Fs.isTooLong(path) ? inParent(path, Fs::lstat) : Fs.lstat(path);
  }

  public static @Nullable String readLink(String path) {
    return Fs.isTooLong(path)
        ? inParent(path, near -> Optional.ofNullable(Fs.readLink(near))).orElse(null)
        : Fs.readLink(path);
  }

  /** Look by way of a descriptor. Where there is none, the look fails for the path's length. */
  private static <T> T inParent(String path, Function<String, T> look) {
    int directory = canFollow(path) ? hold(Paths.parent(path)) : -1;
    try {
      return look.apply(directory < 0 ? path : Paths.join(linkTo(directory), Paths.leaf(path)));
    } finally {
      Fs.close(directory);
    }
  }

  private static int hold(String directory) {
    if (!Fs.isTooLong(directory)) {
      return Fs.open(Fs.CWD, directory, HOLD, 0);
    }
    int parent = hold(Paths.parent(directory));
    int held = parent < 0 ? parent : Fs.open(parent, Paths.leaf(directory), HOLD | Fs.NOFOLLOW, 0);
    Fs.close(parent);
    return held;
  }

  /**
   * Give the real path of what a link in {@code /proc} holds, or null. Where the kernel cannot
   * spell that of a directory, it is found by climbing.
   */
  public static @Nullable String heldBy(String link) {
    String path = Fs.readLink(link);
    if (path != null) {
      return path;
    }
    int top = Fs.open(Fs.CWD, link + "/..".repeat(MAX_FURTHER_NAMES), HOLD, 0);
    boolean tooDeep = top >= 0 && Fs.readLink(linkTo(top)) == null;
    Fs.close(top);
    return tooDeep ? null : climb(Fs.open(Fs.CWD, link, HOLD, 0));
  }

  /** Give the path of a directory, and close it. */
  private static @Nullable String climb(int directory) {
    try {
      String path = directory < 0 ? null : Fs.readLink(linkTo(directory));
      if (directory < 0 || path != null) {
        return path;
      }
      String parent = linkTo(directory) + "/..";
      long inode = Fs.fstat(directory).inode();
      String name =
          Fs.names(parent).stream()
              .filter(child -> Fs.lstat(parent + "/" + child).inode() == inode)
              .findFirst()
              .orElse(null);
      String above = name == null ? null : climb(Fs.open(directory, "..", HOLD, 0));
      return above == null ? null : above + "/" + name;
    } finally {
      Fs.close(directory);
    }
  }

  private static String linkTo(int descriptor) {
    return "/proc/self/fd/" + descriptor;
  }
}
