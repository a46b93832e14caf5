package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.StackBuilder;

/**
 * Read the stacks of one process, in one language. A reader may throw anything if memory is not as
 * it expects.
 */
interface StackReader {
  /** Add a thread's frames, innermost first. */
  void read(StoppedThread thread, StackBuilder stack);
}
