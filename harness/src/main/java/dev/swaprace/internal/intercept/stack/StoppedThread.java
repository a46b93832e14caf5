package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.Request;

/** Stand for a thread that waits in a system call. */
public interface StoppedThread {
  int id();

  Request request();

  /** Fetch its frame pointer, or 0. That interrupts the call, which then comes again. */
  long framePointer();
}
