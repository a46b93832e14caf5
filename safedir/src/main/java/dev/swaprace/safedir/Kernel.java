package dev.swaprace.safedir;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Pointer;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;

/** Load the C library, and name the constants of Linux on x86_64 and aarch64. */
final class Kernel {
  /**
   * Declare the C functions that the JDK lacks. It is public only because JNR must implement it.
   */
  public interface Calls {
    int openat(int directory, @In byte[] name, int flags, int mode);

    int mkdirat(int directory, @In byte[] name, int mode);

    int unlinkat(int directory, @In byte[] name, int flags);

    int renameat(int from, @In byte[] name, int to, @In byte[] newName);

    int statx(int directory, @In byte[] name, int flags, int mask, @Out byte[] result);

    long read(int descriptor, @Out byte[] buffer, long length);

    long write(int descriptor, @In byte[] buffer, long length);

    int fsync(int descriptor);

    int close(int descriptor);

    String strerror(int errno);

    int linkat(int from, @In byte[] name, int to, @In byte[] newName, int flags);

    int symlinkat(@In byte[] target, int directory, @In byte[] name);

    long readlinkat(int directory, @In byte[] name, @Out byte[] target, long length);

    int utimensat(int directory, @In byte[] name, @In long[] times, int flags);

    int fchownat(int directory, @In byte[] name, int user, int group, int flags);

    int chmod(@In byte[] path, int mode);

    int geteuid();

    /** Call openat2. Older C libraries wrap neither it nor the next two. */
    long syscall(long number, long directory, @In byte[] path, @In byte[] how, long length);

    /** Call openat2 with the memory of {@link Arguments}. */
    long syscall(long number, long directory, Pointer path, Pointer how, long length);

    int statx(int directory, Pointer name, int flags, int mask, Pointer result);

    /** Call renameat2. */
    long syscall(long number, long from, @In byte[] name, long to, @In byte[] newName, long flags);

    /** Call getdents64. */
    long syscall(long number, long directory, @Out byte[] entries, long length);
  }

  static final Calls C = LibraryLoader.create(Calls.class).load("c");

  static final int SYS_OPENAT2 = 437;
  static final int SYS_RENAMEAT2 = Platform.ARM ? 276 : 316;
  static final int SYS_GETDENTS64 = Platform.ARM ? 61 : 217;

  static final int O_RDONLY = 0;
  static final int O_WRONLY = 01;
  static final int O_CREAT = 0100;
  static final int O_EXCL = 0200;
  static final int O_NOCTTY = 0400;
  static final int O_NONBLOCK = 04000;
  static final int O_DIRECTORY = Platform.ARM ? 040000 : 0200000;
  static final int O_NOFOLLOW = Platform.ARM ? 0100000 : 0400000;
  static final int O_CLOEXEC = 02000000;
  static final int O_PATH = 010000000;
  static final int NEW_FILE = O_WRONLY | O_CREAT | O_EXCL;

  static final int AT_FDCWD = -100;
  static final int AT_SYMLINK_NOFOLLOW = 0x100;
  static final int AT_REMOVEDIR = 0x200;
  static final int AT_EMPTY_PATH = 0x1000;
  static final int RESOLVE_NO_SYMLINKS = 4;
  static final int RESOLVE_BENEATH = 8;
  static final int RENAME_NOREPLACE = 1;
  static final long UTIME_OMIT = (1L << 30) - 2;
  static final int PATH_MAX = 4096;

  private static final int HOW_SIZE = 24;

  static final jnr.ffi.Runtime RUNTIME = jnr.ffi.Runtime.getRuntime(C);

  private Kernel() {}

  /** Fail now if the C library is too old, rather than in the middle of an operation. */
  static void selfTest() throws Errno {
    Status.of(AT_FDCWD, "/", 0);
  }

  /** Say whether the kernel has openat2, and no filter of a container refuses it. */
  static boolean hasOpenat2() {
    return Openat2.WORKS;
  }

  private static final class Openat2 {
    static final boolean WORKS = works();

    private static boolean works() {
      long opened = openat2(AT_FDCWD, "/", O_PATH, 0, 0);
      return opened >= 0 && C.close((int) opened) == 0;
    }
  }

  static long openat2(int directory, String path, int flags, int mode, int resolve) {
    if (Arguments.fits(path)) {
      Arguments in = Arguments.with(path);
      describe(in.structure, flags, mode, resolve);
      return C.syscall(SYS_OPENAT2, directory, in.namePointer(), in.structurePointer(), HOW_SIZE);
    }
    ByteBuffer how = ByteBuffer.allocate(HOW_SIZE).order(ByteOrder.nativeOrder());
    describe(how, flags, mode, resolve);
    return C.syscall(SYS_OPENAT2, directory, RawNames.forC(path), how.array(), HOW_SIZE);
  }

  private static void describe(ByteBuffer how, int flags, int mode, int resolve) {
    how.putLong(0, flags | O_CLOEXEC).putLong(8, mode).putLong(16, resolve);
  }

  static boolean wasInterrupted(long result) {
    return result < 0 && RUNTIME.getLastError() == Errno.EINTR;
  }

  static long check(long result) throws Errno {
    if (result < 0) {
      throw new Errno(RUNTIME.getLastError());
    }
    return result;
  }
}
