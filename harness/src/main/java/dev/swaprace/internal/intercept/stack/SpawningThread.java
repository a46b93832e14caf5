package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.linux.Fs;
import java.util.Optional;

/**
 * Stand for the thread that waits in {@code posix_spawn}. Until its exec, the child shares that
 * thread's memory, but runs on an empty stack.
 */
record SpawningThread(int id, Request request) implements StoppedThread {
  /** Find the one of a child that has made no exec yet. */
  static Optional<StoppedThread> of(StoppedThread child) {
    return Fs.names("/proc/" + Fs.parentOf(child.id()) + "/task").stream()
        .map(Integer::valueOf)
        .filter(thread -> Fs.childrenOf(thread).contains(child.id()))
        .findFirst()
        .map(thread -> new SpawningThread(thread, child.request()));
  }

  /** It cannot be interrupted, and the C library has saved the register on the stack. */
  @Override
  public long framePointer() {
    return 0;
  }
}
