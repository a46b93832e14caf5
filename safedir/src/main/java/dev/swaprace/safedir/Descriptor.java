package dev.swaprace.safedir;

import static dev.swaprace.safedir.Kernel.C;
import static dev.swaprace.safedir.Kernel.check;

import java.io.Closeable;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Instant;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Own one open file or directory. Its holders are counted, so that no thread can close it, and let
 * its number be used again, while another is in a call. Names are {@linkplain RawNames raw}.
 */
final class Descriptor implements Closeable {
  static final String PROC = "/proc/self/fd/";

  private static final int CHUNK = 64 * 1024;

  final int number;
  private final AtomicInteger holders = new AtomicInteger(1);

  private Descriptor(long number) {
    this.number = (int) number;
  }

  static Descriptor openAt(int directory, String name, int flags, int mode) throws Errno {
    long opened;
    do {
      opened = C.openat(directory, RawNames.forC(name), flags | Kernel.O_CLOEXEC, mode);
    } while (Kernel.wasInterrupted(opened));
    return new Descriptor(check(opened));
  }

  /** Open an entry of this directory, and never what it links to. */
  Descriptor open(String name, int flags, int mode) throws Errno {
    return openAt(number, name, flags | Kernel.O_NOFOLLOW, mode);
  }

  /** Open a path with openat2, through no link and never above this directory. */
  Descriptor openBeneath(String path, int flags, int mode) throws Errno {
    long opened;
    do {
      opened =
          Kernel.openat2(
              number, path, flags, mode, Kernel.RESOLVE_BENEATH | Kernel.RESOLVE_NO_SYMLINKS);
    } while (Kernel.wasInterrupted(opened));
    return new Descriptor(check(opened));
  }

  /**
   * Give a path that leads to this very file, whatever has happened to its name, until it is
   * closed.
   */
  Path handle() {
    return Paths.get(PROC + number);
  }

  Descriptor reopen(int flags) throws Errno {
    return openAt(Kernel.AT_FDCWD, PROC + number, flags, 0);
  }

  Status status() throws Errno {
    return Status.of(number, "", Kernel.AT_EMPTY_PATH);
  }

  void setMode(int mode) throws Errno {
    check(C.chmod(RawNames.forC(PROC + number), mode));
  }

  void setOwner(int user, int group) throws Errno {
    check(C.fchownat(number, RawNames.forC(""), user, group, Kernel.AT_EMPTY_PATH));
  }

  void setTimes(@Nullable Instant accessed, @Nullable Instant modified) throws Errno {
    long[] times = {
      accessed == null ? 0 : accessed.getEpochSecond(),
      accessed == null ? Kernel.UTIME_OMIT : accessed.getNano(),
      modified == null ? 0 : modified.getEpochSecond(),
      modified == null ? Kernel.UTIME_OMIT : modified.getNano()
    };
    check(C.utimensat(Kernel.AT_FDCWD, RawNames.forC(PROC + number), times, 0));
  }

  /** Take each piece of a file. */
  interface Sink {
    void write(byte[] bytes, int length) throws Errno;
  }

  void readInto(Sink sink) throws Errno {
    byte[] buffer = new byte[CHUNK];
    for (long length; (length = C.read(number, buffer, CHUNK)) != 0; ) {
      if (!Kernel.wasInterrupted(length)) {
        sink.write(buffer, (int) check(length));
      }
    }
  }

  void write(byte[] bytes, int length) throws Errno {
    write(bytes, 0, length);
  }

  void write(byte[] bytes, int offset, int length) throws Errno {
    for (int done = 0; done < length; ) {
      int from = offset + done;
      int size = Math.min(CHUNK, length - done);
      // JNR copies the whole array that it is given.
      byte[] chunk = size == bytes.length ? bytes : Arrays.copyOfRange(bytes, from, from + size);
      long written = C.write(number, chunk, size);
      done += Kernel.wasInterrupted(written) ? 0 : (int) check(written);
    }
  }

  void sync() throws Errno {
    check(C.fsync(number));
  }

  /** Become one more holder, who must close it too, unless the last has let go. */
  boolean tryShare() {
    return holders.getAndUpdate(count -> count == 0 ? 0 : count + 1) > 0;
  }

  /** Count a holder twice. */
  Descriptor share() {
    holders.incrementAndGet();
    return this;
  }

  /** Close it, and report a write that has failed late, as on NFS. */
  void closeWritten() throws Errno {
    if (holders.decrementAndGet() == 0) {
      int result = C.close(number);
      check(Kernel.wasInterrupted(result) ? 0 : result);
    }
  }

  @Override
  public void close() {
    if (holders.decrementAndGet() == 0) {
      C.close(number);
    }
  }
}
