package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Bytes;
import java.util.Arrays;

/** Keep the end of what a target prints, however much that is. */
public final class Output implements AutoCloseable {
  public static final int LIMIT = 64 * 1024;

  private final int[] pipe = Fs.pipe();
  private byte[] kept = new byte[0];

  public Output() {
    Syscall.FCNTL.call(pipe[0], 4, Fs.NONBLOCK);
  }

  public int readingEnd() {
    return pipe[0];
  }

  /** The writing end stays open here too, so the pipe never hangs up under a poll. */
  public int writingEnd() {
    return pipe[1];
  }

  /** Take in what is waiting, and say whether there was anything. */
  public synchronized boolean collect() {
    byte[] more = Fs.read(pipe[0]);
    if (more == null || more.length == 0) {
      return false;
    }
    int old = Math.min(kept.length, LIMIT - more.length);
    byte[] joined = Arrays.copyOfRange(kept, kept.length - old, kept.length + more.length);
    System.arraycopy(more, 0, joined, old, more.length);
    kept = joined;
    return true;
  }

  /** Hand over what was printed since the last time. */
  public synchronized String take() {
    int reads = 0;
    while (reads < 64 && collect()) {
      reads++;
    }
    String text = Bytes.decode(kept);
    kept = new byte[0];
    return text;
  }

  @Override
  public void close() {
    Fs.close(pipe[0]);
    Fs.close(pipe[1]);
  }
}
