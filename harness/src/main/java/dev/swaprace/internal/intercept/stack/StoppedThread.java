package dev.swaprace.internal.intercept.stack;

/** Stand for a thread that waits in a system call. */
public interface StoppedThread {
  int id();

  /** Fetch its frame pointer, or 0. That interrupts the call, which then comes again. */
  long framePointer();
}
