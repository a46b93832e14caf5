package dev.swaprace.internal.linux;

import dev.swaprace.internal.text.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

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

  private static final int EVENTS = ACCESS | MODIFY | ATTRIB | OPEN | GONE | ARRIVED;
  private static final int OVERFLOW = 0x4000;
  private static final int DONT_FOLLOW = 0x2000000;

  /** Hold the events of each path, and whether the kernel dropped some. */
  public record Events(Map<String, Integer> masks, boolean lost) {
    public boolean saw(String path, int mask) {
      return (masks.getOrDefault(path, 0) & mask) != 0;
    }
  }

  private final int descriptor =
      (int)
          SystemException.check(
              Syscall.INOTIFY_INIT.call(Fs.NONBLOCK | Fs.CLOSE_ON_EXEC),
              "start",
              "inotify (see fs.inotify.max_user_instances)");
  private final Map<Integer, String> watches = new HashMap<>();

  /** Watch a file, or a directory with its children. Events are filed under the path given here. */
  public void watch(String path) {
    long watch = Fs.watch(descriptor, path, EVENTS | DONT_FOLLOW);
    // What its owner cannot read cannot be watched, and is judged by its state alone.
    if (!Errno.EACCES.is(watch)) {
      watches.put(
          (int) SystemException.check(watch, "watch (see fs.inotify.max_user_watches)", path),
          path);
    }
  }

  /** End all watches, and hand over their events. */
  public Events take() {
    if (watches.isEmpty()) {
      return new Events(Map.of(), false);
    }
    for (int watch : watches.keySet()) {
      Syscall.INOTIFY_REMOVE.call(descriptor, watch, 0);
    }
    Map<String, Integer> masks = new LinkedHashMap<>();
    boolean lost = false;
    byte[] bytes;
    while ((bytes = Fs.read(descriptor)) != null) {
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
    watches.clear();
    return new Events(masks, lost);
  }

  @Override
  public void close() {
    // Closing waits several milliseconds for the kernel, and nothing depends on it.
    Daemons.start("swaprace-inotify-close", () -> Fs.close(descriptor));
  }
}
