package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.linux.SystemException;

/** Hold a target's standard input in memory, and tell whether the target read it. */
public final class Input implements AutoCloseable {
  private static final long LONG_AGO = 1_000_000_000;

  private static final Memory NO_NAME = new Memory(8);

  private final int descriptor;

  private Input(long descriptor) {
    this.descriptor = (int) SystemException.check(descriptor, "prepare", "the target's input");
  }

  /**
   * Give {@code /dev/null}. Some programs take any other input, even an empty one, as their job.
   */
  public static Input none() {
    return new Input(Fs.open(Fs.CWD, "/dev/null", 0, 0));
  }

  public static Input of(byte[] content) {

    Input input = new Input(Syscall.MEMFD_CREATE.call(NO_NAME.address, 1, 0));

    SystemException.check(Fs.write(input.descriptor, content), "write", "the target's input");
    input.rewind();
    return input;
  }

  public int descriptor() {
    return descriptor;
  }

  /** Make it ready to be read again, and forget that it was. */
  public void rewind() {
    Syscall.LSEEK.call(descriptor, 0, 0);
    Pinned.setTimes(descriptor, LONG_AGO, LONG_AGO);
  }

  /** The access time shows a read through any descriptor, even one that got nothing. */
  public boolean wasRead() {
    return Fs.fstat(descriptor).accessed() != LONG_AGO;
  }

  @Override
  public void close() {
    Fs.close(descriptor);
  }
}
