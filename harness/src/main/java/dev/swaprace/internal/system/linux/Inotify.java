package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** Collect what the kernel says happened to some files. One instance serves many runs. */
public final class Inotify implements AutoCloseable {
  public static final int ACCESS = 0x1;
  public static final int MODIFY = 0x2;
  public static final int ATTRIB = 0x4;
  public static final int OPEN = 0x20;

  /** Moved away, or deleted. */
  public static final int GONE = 0x40 | 0x200;

  /** Moved here, or created. */
  public static final int ARRIVED = 0x80 | 0x100;

  public static final int EVENTS = ACCESS | MODIFY | ATTRIB | OPEN | GONE | ARRIVED;

  /** Why a run whose events were lost proves nothing. */
  public static final String OVERFLOWED =
      "The target used files faster than their events could be read, so harm may have gone unseen."
          + " Raise fs.inotify.max_queued_events with sysctl, or give the target a smaller job.";

  private static final int OVERFLOW = 0x4000;
  private static final int DONT_FOLLOW = 0x2000000;
  private static final int MASK_ADD = 0x20000000;

  /** Hold the events of each path, and whether the kernel dropped some. */
  public record Events(Map<String, Integer> masks, boolean lost) {
    public boolean saw(String path, int mask) {
      return (masks.getOrDefault(path, 0) & mask) != 0;
    }
  }

  private final int descriptor = start();
  private final Map<Integer, String> watches = new HashMap<>();
  private Map<String, Integer> masks = new LinkedHashMap<>();
  private boolean lost;

  private static int start() {
    long result = Syscall.INOTIFY_INIT.call(Fs.NONBLOCK | Fs.CLOSE_ON_EXEC);
    if (Errno.EMFILE.is(result)) {
      throw new SystemException(
          "start inotify",
          "this user has all the instances that the system allows",
          "Raise fs.inotify.max_user_instances with sysctl, end other programs that watch files, or"
              + " lower --jobs.");
    }
    return (int) SystemException.check(result, "start", "inotify");
  }

  /** Watch a file, or a directory with its children. Events are filed under the path given here. */
  public synchronized void watch(String path, int events) {
    long watch = Fs.watch(descriptor, path, events | DONT_FOLLOW);
    if (Errno.ENOSPC.is(watch)) {
      throw new SystemException(
          "watch the sandbox",
          "this user has all the inotify watches that the system allows",
          "Raise fs.inotify.max_user_watches with sysctl, end other programs that watch files, or"
              + " use a fixture with fewer directories.");
    }
    // What its owner cannot read cannot be watched, and is judged by its state alone.
    if (!Errno.EACCES.is(watch)) {
      watches.put((int) SystemException.check(watch, "watch", path), path);
    }
  }

  /**
   * Add events to a file's watch, or start one under a label. Give what its events are filed under,
   * or nothing if it cannot be watched.
   */
  public synchronized Optional<String> watchAlso(String path, int events, String label) {
    long watch = Fs.watch(descriptor, path, events | DONT_FOLLOW | MASK_ADD);
    return watch < 0
        ? Optional.empty()
        : Optional.of(watches.computeIfAbsent((int) watch, unused -> label));
  }

  /** End all watches, and hand over their events. */
  public synchronized Events take() {
    for (int watch : watches.keySet()) {
      Syscall.INOTIFY_REMOVE.call(descriptor, watch, 0);
    }
    drain();
    Events events = new Events(masks, lost);
    watches.clear();
    masks = new LinkedHashMap<>();
    lost = false;
    return events;
  }

  /** Do some work of Swaprace's own, and drop the events that it causes. */
  public synchronized boolean unwatched(BooleanSupplier work) {
    drain();
    Map<String, Integer> kept = new LinkedHashMap<>(masks);
    try {
      return work.getAsBoolean();
    } finally {
      drain();
      masks = kept;
    }
  }

  /** Read what is waiting. The kernel queues only so many events, and drops the rest. */
  public synchronized void drain() {
    byte[] bytes;
    while (!watches.isEmpty() && (bytes = Fs.read(descriptor)) != null) {
      ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
      for (int at = 0; at < bytes.length; at += 16 + in.getInt(at + 12)) {
        int mask = in.getInt(at + 4);
        lost |= (mask & OVERFLOW) != 0;
        String path = watches.get(in.getInt(at));
        int length = 0;
        while (length < in.getInt(at + 12) && bytes[at + 16 + length] != 0) {
          length++;
        }
        if (path != null && (mask & EVENTS) != 0) {
          masks.merge(
              length == 0 ? path : path + "/" + Bytes.decode(bytes, at + 16, length),
              mask & EVENTS,
              (a, b) -> a | b);
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    watches.clear();
    // Closing waits several milliseconds for the kernel, and nothing depends on it.
    Daemons.start("swaprace-inotify-close", () -> Fs.close(descriptor));
  }
}
