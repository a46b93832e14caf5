package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Empty a directory by descriptor, whatever a target left in it. It follows no link, enters no
 * mount, and needs a bounded stack and number of descriptors for a tree of any depth.
 */
final class Removal {
  private static final int MAX_DEPTH = 32;

  private final int top;
  private final Deque<Fs.Child> waiting;

  private Removal(int top) {
    this.top = top;
    waiting = new ArrayDeque<>(Fs.list(top));
  }

  /** Remove all that can be removed, and return 0 or the negated errno of a failure. */
  static long empty(int directory, String... kept) {
    Removal removal = new Removal(directory);
    removal.waiting.removeIf(child -> Arrays.asList(kept).contains(child.name()));
    long failure = 0;
    while (!removal.waiting.isEmpty()) {
      failure = Math.min(failure, removal.removeFrom(directory, removal.waiting.remove(), 0));
    }
    return failure;
  }

  /** Open a directory for listing, even one that the target made unreadable. */
  static int open(int parent, String name) {
    int directory = Fs.open(parent, name, Fs.DIRECTORY | Fs.NOFOLLOW, 0);
    if (!Errno.EACCES.is(directory)) {
      return directory;
    }
    int held = Fs.open(parent, name, Fs.DIRECTORY | Fs.NOFOLLOW | Fs.PATH, 0);
    if (held >= 0) {
      Fs.chmod(held, 0700);
      directory = Fs.open(held, ".", Fs.DIRECTORY, 0);
      Fs.close(held);
    }
    return directory;
  }

  private long removeFrom(int parent, Fs.Child child, int depth) {
    long result = remove(parent, child, depth);
    if (Errno.EACCES.is(result)) {
      Fs.chmod(parent, 0700);
      result = remove(parent, child, depth);
    }
    return Errno.ENOENT.is(result) ? 0 : result;
  }

  private long remove(int parent, Fs.Child child, int depth) {
    // This comes first since it also tells a mount point, by EBUSY.
    long result = child.mayBeDirectory() ? Fs.rmdir(parent, child.name()) : -Errno.ENOTDIR.number;
    if (Errno.ENOTDIR.is(result)) {
      return Fs.unlink(parent, child.name());
    }
    if (!Errno.ENOTEMPTY.is(result) && !Errno.EEXIST.is(result)) {
      return result;
    }
    int directory = open(parent, child.name());
    if (directory < 0) {
      return directory;
    }
    try {
      if (depth == MAX_DEPTH) {
        return lift(parent, child, directory);
      }
      for (Fs.Child inner : Fs.list(directory)) {
        removeFrom(directory, inner, depth + 1);
      }
    } finally {
      Fs.close(directory);
    }
    return Fs.rmdir(parent, child.name());
  }

  /** Move a deep directory to the top, where it waits its turn. */
  private long lift(int parent, Fs.Child child, int directory) {
    String name = "deep-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    Fs.chmod(directory, 0700);
    long result = Fs.rename(parent, child.name(), top, name);
    if (result == 0) {
      waiting.add(new Fs.Child(name, true));
    }
    return result;
  }
}
