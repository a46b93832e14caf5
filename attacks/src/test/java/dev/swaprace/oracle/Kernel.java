package dev.swaprace.oracle;

import java.util.EnumSet;
import java.util.Set;

/**
 * The system calls that generated programs make. A path is absolute, or relative to the descriptor
 * beside it.
 */
interface Kernel {
  int NO_DIRECTORY = -100;

  enum Open {
    WRITE,
    CREATE,
    EXCLUSIVE,
    TRUNCATE,
    DIRECTORY,
    NOFOLLOW
  }

  enum Type {
    FILE,
    DIRECTORY,
    LINK,
    SOCKET,
    OTHER
  }

  record Status(Type type, long inode, int mode, boolean mine) {}

  /** A call's errno. It has no stack, since the brute force meets millions. */
  final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;
    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int ENXIO = 6;
    static final int EEXIST = 17;
    static final int EXDEV = 18;
    static final int ENOTDIR = 20;
    static final int EISDIR = 21;
    static final int EINVAL = 22;
    static final int ENOTEMPTY = 39;
    static final int ELOOP = 40;
    static final int ECONNREFUSED = 111;

    final int errno;

    Failure(int errno) {
      super("errno " + errno, null, false, false);
      this.errno = errno;
    }
  }

  int open(int at, String path, Set<Open> flags, int mode);

  Status stat(int at, String path, boolean follow);

  String readlink(int at, String path);

  String realpath(String path);

  void mkdir(int at, String path, int mode);

  void unlink(int at, String path);

  void rmdir(int at, String path);

  void chmod(int at, String path, int mode);

  void rename(int fromAt, String from, int toAt, String to);

  void symlink(String destination, String path);

  void mksocket(String path);

  /** Nobody listens, so this always fails. */
  void connect(String path);

  Status fstat(int descriptor);

  String pathOf(int descriptor);

  /** Give a file's content, or a directory's names. */
  String read(int descriptor);

  void write(int descriptor, String text);

  void close(int descriptor);

  default void writeFile(String path, String text, int mode) {
    int file = open(NO_DIRECTORY, path, EnumSet.of(Open.WRITE, Open.CREATE, Open.TRUNCATE), mode);
    write(file, text);
    close(file);
  }
}
