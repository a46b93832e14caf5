package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Paths;
import java.util.List;

/**
 * Change the file system by descriptor. Each method takes real paths, pins the directory without
 * following any link, and acts on the bare name, so a target cannot redirect Swaprace's own work. A
 * method that returns a number returns the negated errno on failure.
 */
public final class Pinned {
  private static final long NO_SYMLINKS = 0x04;
  private static final int HOLD = Fs.PATH | Fs.DIRECTORY;

  private interface Change {
    long make(int directory, String name);
  }

  private Pinned() {}

  /** Open a path in which no component is a link. */
  public static int open(String path, int flags, int mode) {
    Memory memory = Fs.SCRATCH.get();
    memory
        .bytes
        .putLong(Fs.DATA, flags | Fs.CLOSE_ON_EXEC)
        .putLong(Fs.DATA + 8, mode)
        .putLong(Fs.DATA + 16, NO_SYMLINKS);
    long result = Syscall.OPENAT2.call(Fs.CWD, Fs.at(0, path), memory.address + Fs.DATA, 24, 0);
    // Linux before 5.6 lacks openat2, and some containers forbid it.
    return Errno.ENOSYS.is(result) || Errno.EPERM.is(result)
        ? openStepwise(path, flags, mode)
        : (int) result;
  }

  static int openStepwise(String path, int flags, int mode) {
    int current = Fs.open(Fs.CWD, "/", HOLD, 0);
    List<String> names = Paths.split(path);
    for (int i = 0; i < names.size() && current >= 0; i++) {
      int next =
          Fs.open(
              current, names.get(i), (i == names.size() - 1 ? flags : HOLD) | Fs.NOFOLLOW, mode);
      Fs.close(current);
      current = next;
    }
    return current;
  }

  private static long inParent(String path, Change change) {
    // By descriptor such a name could be made, but it could not be looked at afterwards.
    if (Fs.isTooLong(path)) {
      return -Errno.ENAMETOOLONG.number;
    }
    int directory = open(Paths.parent(path), HOLD, 0);
    try {
      return directory < 0 ? directory : change.make(directory, Paths.leaf(path));
    } finally {
      Fs.close(directory);
    }
  }

  public static long mkdir(String path, int mode) {
    return inParent(
        path, (directory, name) -> Syscall.MKDIRAT.call(directory, Fs.at(0, name), mode));
  }

  public static long mkfifo(String path) {
    return mknod(path, 010666);
  }

  public static long mkfile(String path) {
    return mknod(path, 0100600);
  }

  /** Make a socket that nobody listens on. */
  public static long mksocket(String path) {
    return mknod(path, 0140777);
  }

  private static long mknod(String path, int mode) {
    return inParent(
        path, (directory, name) -> Syscall.MKNODAT.call(directory, Fs.at(0, name), mode));
  }

  public static long symlink(String destination, String path) {
    return inParent(
        path,
        (directory, name) ->
            Syscall.SYMLINKAT.call(Fs.at(0, destination), directory, Fs.at(Fs.SECOND, name)));
  }

  public static long link(String from, String to) {
    return inParent(
        from,
        (source, old) ->
            inParent(
                to,
                (directory, name) ->
                    Syscall.LINKAT.call(
                        source, Fs.at(0, old), directory, Fs.at(Fs.SECOND, name), 0)));
  }

  public static long rename(String from, String to) {
    return inParent(
        from,
        (source, old) ->
            inParent(to, (directory, name) -> Fs.rename(source, old, directory, name)));
  }

  public static long unlink(String path) {
    return inParent(path, Fs::unlink);
  }

  public static long rmdir(String path) {
    return inParent(path, Fs::rmdir);
  }

  public static long chmod(String path, int mode) {
    int held = open(path, Fs.PATH, 0);
    long result = held < 0 ? held : Fs.chmod(held, mode);
    Fs.close(held);
    return result;
  }

  public static long chown(String path, int owner, int group) {
    return inParent(
        path,
        (directory, name) -> Syscall.FCHOWNAT.call(directory, Fs.at(0, name), owner, group, 0x100));
  }

  /** Make a file with the content of another, of any size. One that cannot be read gives none. */
  public static long copy(String from, String to) {
    int copy = open(to, Fs.WRITE | Fs.CREATE | Fs.EXCLUSIVE, 0600);
    if (copy < 0) {
      return copy;
    }
    int source = Fs.openUnnoticed(from, Fs.NONBLOCK);
    long sent = source < 0 ? 0 : 1;
    while (sent > 0) {
      sent = Syscall.SENDFILE.call(copy, source, 0, 1 << 30, 0);
    }
    Fs.close(source);
    Fs.close(copy);
    return sent;
  }

  /** Set the times, in nanoseconds. */
  public static void setTimes(String path, long accessed, long modified) {
    inParent(
        path,
        (directory, name) ->
            Syscall.UTIMENSAT.call(directory, Fs.at(0, name), times(accessed, modified), 0x100, 0));
  }

  /** Set the times of an open file. */
  public static void setTimes(int descriptor, long accessed, long modified) {
    Syscall.UTIMENSAT.call(descriptor, 0, times(accessed, modified), 0, 0);
  }

  private static long times(long accessed, long modified) {
    Memory memory = Fs.SCRATCH.get();
    long second = 1_000_000_000;
    memory
        .bytes
        .putLong(Fs.DATA, Math.floorDiv(accessed, second))
        .putLong(Fs.DATA + 8, Math.floorMod(accessed, second))
        .putLong(Fs.DATA + 16, Math.floorDiv(modified, second))
        .putLong(Fs.DATA + 24, Math.floorMod(modified, second));
    return memory.address + Fs.DATA;
  }

  /** Write a file with exactly this mode, whatever the umask. Times of 0 are left to the system. */
  public static void writeFile(
      String path, byte[] content, int mode, long accessed, long modified) {
    int descriptor = open(path, Fs.WRITE | Fs.CREATE | Fs.TRUNCATE | Fs.NONBLOCK, mode);
    SystemException.check(descriptor, "create", path);
    long result = Fs.write(descriptor, content);
    Syscall.FCHMOD.call(descriptor, mode, 0);
    if (modified != 0) {
      setTimes(descriptor, accessed, modified);
    }
    Fs.close(descriptor);
    SystemException.check(result, "write", path);
  }
}
