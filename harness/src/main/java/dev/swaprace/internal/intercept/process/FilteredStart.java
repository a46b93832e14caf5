package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.internal.system.linux.Native;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.linux.SystemException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Take on the Landlock rules and the filter on a thread of its own, start the program from there,
 * and end. Anything more on that thread, even loading a class, could make a path call that stops
 * the whole JVM.
 */
final class FilteredStart extends Thread {
  private static final int PENDING = Integer.MIN_VALUE;
  private static final int NO_NEW_PRIVILEGES = 38;
  private static final int NEW_LISTENER = 8;
  private static final int WAIT_KILLABLE = 32;
  private static final int ON_THIS_THREAD_ALONE = 2;

  private final Spawn spawn;
  private final long filter;
  private final int rules;
  private final long unfiltered;
  private final Thread supervisor = Thread.currentThread();
  private volatile int listener = PENDING;
  private volatile int thread;
  private volatile int process = PENDING;
  private volatile long restricted;

  FilteredStart(Spawn spawn, long filter, @Nullable Landlock rules) {
    this(spawn, filter, rules, 0);
  }

  /** Take the function to call in the place of {@code posix_spawn} if there is no filter, or 0. */
  private FilteredStart(Spawn spawn, long filter, @Nullable Landlock rules, long unfiltered) {
    super(null, null, "swaprace-spawn", 256 * 1024, false);
    this.spawn = spawn;
    this.filter = filter;
    this.rules = rules == null ? -1 : rules.descriptor();
    this.unfiltered = unfiltered;
    setDaemon(true);
  }

  /** Run every line once with no filter and no program, so that nothing is left to load or link. */
  static void rehearse(Spawn spawn) {
    new FilteredStart(spawn, 0, null, Native.function("getpid")).toItsEnd();
  }

  /** Start a program under Landlock rules alone, and return its id or the negated errno. */
  static int withoutFilter(Spawn spawn, @Nullable Landlock rules) {
    return new FilteredStart(spawn, 0, rules, Spawn.SPAWN).toItsEnd();
  }

  private int toItsEnd() {
    listener();
    return process();
  }

  @Override
  public void run() {
    thread = (int) Syscall.GETTID.call(0);
    Syscall.PRCTL.call(NO_NEW_PRIVILEGES, 1, 0);
    restricted = rules < 0 ? 0 : Syscall.LANDLOCK_RESTRICT.call(rules, 0, 0);
    if (restricted < 0) {
      listener = (int) restricted;
      LockSupport.unpark(supervisor);
      return;
    }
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
    if (result >= 0 || unfiltered != 0) {
      process = spawn.start(unfiltered == 0 ? Spawn.SPAWN : unfiltered);
    }
  }

  /** Start the thread, and return the listener's descriptor or the negated errno. */
  int listener() {
    start();
    while (listener == PENDING) {
      LockSupport.park(this);
    }
    SystemException.check(restricted, "put Landlock rules on", "the target");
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
