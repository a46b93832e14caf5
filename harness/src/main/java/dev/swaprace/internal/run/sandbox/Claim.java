package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Kind;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Hold a new directory by descriptor, and remove it through that descriptor. A lock on a file
 * inside says that its owner lives; the next claim in the same place removes the directories of
 * dead ones.
 */
final class Claim implements AutoCloseable {
  private static final String PREFIX = "swaprace-";
  private static final String LOCK = "swaprace.lock";

  private final String path;
  private final int directory;
  private final int lock;

  /** Take the real path of the directory to make it in. */
  Claim(String place) {
    removeStale(place);
    path =
        Paths.join(
            place, PREFIX + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt()));
    long made = Pinned.mkdir(path, 0700);
    directory = made < 0 ? (int) made : Pinned.open(path, Fs.DIRECTORY, 0);
    // The lock gets its name only once it is held, or another Swaprace could take it for stale.
    lock =
        directory < 0
            ? directory
            : Fs.open(directory, "new", Fs.WRITE | Fs.CREATE | Fs.EXCLUSIVE, 0600);
    if (lock < 0) {
      Fs.close(directory);
      if (made >= 0) {
        Pinned.rmdir(path);
      }
      throw new UsageException(
          "Cannot make a sandbox in "
              + place
              + ": "
              + Errno.describe(-lock)
              + ". Name a directory that you can write to with --sandbox-dir.");
    }
    Fs.lock(lock);
    Fs.rename(directory, "new", directory, LOCK);
  }

  String path() {
    return path;
  }

  boolean isInPlace() {
    return path.equals(whereIs(directory));
  }

  private static @Nullable String whereIs(int directory) {
    return Fs.readLink("/proc/self/fd/" + directory);
  }

  /** What cannot be removed stays, and stops nothing. */
  private static void removeStale(String place) {
    for (String name : Fs.names(place)) {
      int other =
          name.startsWith(PREFIX) ? Pinned.open(Paths.join(place, name), Fs.DIRECTORY, 0) : -1;
      if (other >= 0 && Fs.fstat(other).owner() == Syscall.GETEUID.call(0)) {
        int held = Fs.open(other, LOCK, Fs.NOFOLLOW | Fs.NONBLOCK, 0);
        if (held >= 0 && Fs.lock(held) == 0) {
          remove(other);
        }
        Fs.close(held);
      }
      Fs.close(other);
    }
  }

  /** The lock goes last, so that the next run finishes a removal that was cut short. */
  private static void remove(int directory) {
    Fs.chmod(directory, 0700);
    String now = whereIs(directory);
    if (Removal.empty(directory, LOCK) == 0 && now != null) {
      Fs.unlink(directory, LOCK);
      Pinned.rmdir(now);
    }
  }

  @Override
  public void close() {
    remove(directory);
    if (Fs.lstat(path).kind() == Kind.LINK) {
      Pinned.unlink(path);
    }
    Fs.close(lock);
    Fs.close(directory);
  }
}
