package dev.swaprace.internal.intercept.jvm;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.swaprace.internal.system.linux.Daemons;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;

/** See when each thread of a JVM waits for another, with no time limit. */
public final class Standstill {
  private static final long MILLIS_BETWEEN_LOOKS = 125;
  private static final int LOOKS = 4;

  private final Thread runner = Thread.currentThread();

  /** The JVM's own services wake none of the others. */
  private final Set<Thread> services = new HashSet<>(Thread.getAllStackTraces().keySet());

  private int looksInARow;

  /** Make it on the thread that is to run the target, before that has started any other. */
  public Standstill() {
    services.remove(runner);
  }

  /**
   * Tell a listener, again and again, for as long as it lasts. Threads that hand work to each other
   * can look the same, but they use the processor.
   */
  public void watch(Runnable listener) {
    ScheduledFuture<?> unused =
        Executors.newSingleThreadScheduledExecutor(Daemons.named("swaprace-standstill"))
            .scheduleWithFixedDelay(
                () -> look(listener), MILLIS_BETWEEN_LOOKS, MILLIS_BETWEEN_LOOKS, MILLISECONDS);
  }

  private void look(Runnable listener) {
    looksInARow = holds() ? looksInARow + 1 : 0;
    if (looksInARow == LOOKS) {
      looksInARow = 0;
      listener.run();
    }
  }

  boolean holds() {
    return awaitsAnother(runner)
        && Thread.getAllStackTraces().entrySet().stream().allMatch(this::wakesNone);
  }

  private boolean wakesNone(Map.Entry<Thread, StackTraceElement[]> seen) {
    Thread thread = seen.getKey();
    return thread.equals(Thread.currentThread())
        || services.contains(thread)
        || awaitsAnother(thread)
        || Idleness.inPool(thread, thread.getState(), seen.getValue());
  }

  private static boolean awaitsAnother(Thread thread) {
    return Set.of(Thread.State.WAITING, Thread.State.BLOCKED).contains(thread.getState());
  }
}
