package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Native;
import dev.swaprace.internal.system.linux.Syscall;
import java.util.concurrent.locks.LockSupport;

/**
 * Install the filter on a thread of its own, start the program from there, and end. Anything more
 * on that thread, even loading a class, could make a path call that stops the whole JVM.
 */
final class FilteredStart extends Thread {
  private static final int PENDING = Integer.MIN_VALUE;
  private static final int NO_NEW_PRIVILEGES = 38;
  private static final int NEW_LISTENER = 8;
  private static final int WAIT_KILLABLE = 32;
  private static final int ON_THIS_THREAD_ALONE = 2;

  private final Spawn spawn;
  private final long filter;
  private final long rehearsal;
  private final Thread supervisor = Thread.currentThread();
  private volatile int listener = PENDING;
  private volatile int thread;
  private volatile int process = PENDING;

  FilteredStart(Spawn spawn, long filter) {
    this(spawn, filter, 0);
  }

  private FilteredStart(Spawn spawn, long filter, long rehearsal) {
    super(null, null, "swaprace-spawn", 256 * 1024, false);
    this.spawn = spawn;
    this.filter = filter;
    this.rehearsal = rehearsal;
    setDaemon(true);
  }

  /** Run every line once with no filter and no program, so that nothing is left to load or link. */
  static void rehearse(Spawn spawn) {
    FilteredStart start = new FilteredStart(spawn, 0, Native.function("getpid"));
    start.listener();
    start.process();
  }

  @Override
  public void run() {
    thread = (int) Syscall.GETTID.call(0);
    Syscall.PRCTL.call(NO_NEW_PRIVILEGES, 1, 0);
    long result = Syscall.SECCOMP.call(1, NEW_LISTENER | WAIT_KILLABLE, filter);
    if (result == -22) {
      // Before Linux 5.19 a signal can repeat a notification, which the supervisor allows for.
      result = Syscall.SECCOMP.call(1, NEW_LISTENER, filter);
    }
    if (result >= 0) {
      // The child must not inherit the listener: if this JVM were killed, it would wait on its own
      // copy for ever.
      Syscall.CLOSE_RANGE.call(result, result, ON_THIS_THREAD_ALONE);
    }
    listener = (int) result;
    LockSupport.unpark(supervisor);
    if (result >= 0 || rehearsal != 0) {
      process = spawn.start(rehearsal == 0 ? Spawn.SPAWN : rehearsal);
    }
  }

  /** Start the thread, and return the listener's descriptor or the negated errno. */
  int listener() {
    start();
    while (listener == PENDING) {
      LockSupport.park(this);
    }
    return listener;
  }

  int threadId() {
    return thread;
  }

  /** Wait for the spawn to return, and give the program's id or the negated errno. */
  int process() {
    while (process == PENDING && isAlive()) {
      LockSupport.parkNanos(10_000);
    }
    return process;
  }
}
