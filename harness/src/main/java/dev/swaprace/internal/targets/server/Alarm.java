package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.run.sandbox.Lane;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Interrupt the current thread at a time-out, unless it has closed this by then. */
final class Alarm implements AutoCloseable {
  private final Thread thread = Thread.currentThread();
  private final ScheduledFuture<?> timer;
  private boolean closed;
  private boolean rang;

  /** Take what else to do then. */
  Alarm(Lane lane, Duration timeout, Runnable also) {
    timer =
        lane.workspace()
            .timer()
            .schedule(() -> ring(also), lane.atMost(timeout).toNanos(), TimeUnit.NANOSECONDS);
  }

  @SuppressWarnings("Interruption")
  private synchronized void ring(Runnable also) {
    if (!closed) {
      rang = true;
      also.run();
      thread.interrupt();
    }
  }

  synchronized boolean rang() {
    return rang;
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel(false);
    boolean unused = Thread.interrupted();
  }
}
