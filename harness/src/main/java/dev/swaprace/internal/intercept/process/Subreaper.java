package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Syscall;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Have this process adopt orphans while any target runs. Under Yama's {@code ptrace_scope=1} only
 * an ancestor can read a process's memory, and an orphan would otherwise pass to init.
 */
final class Subreaper implements AutoCloseable {
  private static final int SET_CHILD_SUBREAPER = 36;

  /** The setting belongs to the whole process, so its users must be counted there too. */
  private static final AtomicInteger USERS = new AtomicInteger();

  Subreaper() {
    synchronized (USERS) {
      if (USERS.getAndIncrement() == 0) {
        Syscall.PRCTL.call(SET_CHILD_SUBREAPER, 1, 0);
      }
    }
  }

  @Override
  public void close() {
    synchronized (USERS) {
      if (USERS.decrementAndGet() == 0) {
        Syscall.PRCTL.call(SET_CHILD_SUBREAPER, 0, 0);
      }
    }
  }
}
