package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Poll;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.model.Kind;
import java.util.Objects;

/** Say what stands on Swaprace's own standard input, without reading it or waiting for it. */
public enum OwnInput {
  /** A terminal, a device, or an input that has ended. */
  NONE,
  /** A pipe or socket that is open, with nothing in it yet. */
  IDLE,
  /** Bytes that nobody has read. */
  WAITING;

  private static final int BYTES_WAITING = 0x541B;

  public static OwnInput now() {
    String source = Objects.requireNonNullElse(Fs.readLink("/proc/self/fd/0"), "");
    Kind kind = Fs.fstat(0).kind();
    boolean stream = kind == Kind.FIFO || source.startsWith("socket:");
    if (!stream && (kind != Kind.FILE || wasClosed())) {
      return NONE;
    }
    Memory count = new Memory(8);
    if (Syscall.IOCTL.call(0, BYTES_WAITING, count.address) == 0 && count.bytes.getInt(0) > 0) {
      return WAITING;
    }
    return stream && !new Poll(0).await(0) ? IDLE : NONE;
  }

  /** Say whether it was closed at the start. The JVM's own image has then taken its number. */
  public static boolean wasClosed() {
    return Objects.requireNonNullElse(Fs.readLink("/proc/self/fd/0"), "").endsWith("/lib/modules");
  }
}
