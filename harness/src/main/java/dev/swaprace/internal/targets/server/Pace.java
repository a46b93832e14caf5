package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.system.text.Recent;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Learn after which calls a scenario's server goes on by itself, and how much later. All jobs share
 * one.
 */
public final class Pace {
  private static final long MARGIN_NANOS = 20_000_000;
  private static final int MAX_REMEMBERED = 100_000;

  /** How long the next call took to come after each course of calls; 0 if none came. */
  private final Map<Long, Long> lags = new Recent<>(MAX_REMEMBERED);

  private long longest;

  synchronized void followed(long course, long nanos) {
    lags.merge(course, nanos, Math::max);
    longest = Math.max(longest, nanos);
  }

  synchronized void ended(long course) {
    lags.putIfAbsent(course, 0L);
  }

  /**
   * Say how many nanoseconds to wait for more from a server that is at rest.
   *
   * @param timed says whether a timer may wake it
   * @param horizon the longest that any work is waited for
   */
  synchronized long patience(long course, BooleanSupplier timed, long horizon) {
    Long lag = lags.get(course);
    // Work that is known to come ends the wait when it does. If it is polled for, its lag varies.
    if (lag != null) {
      return lag == 0 ? 0 : Math.max(2 * lag + MARGIN_NANOS, lag > MARGIN_NANOS / 2 ? horizon : 0);
    }
    return longest > 0
        ? Math.max(horizon / 4, 2 * longest + MARGIN_NANOS)
        : timed.getAsBoolean() ? horizon / 4 : 0;
  }

  /**
   * Say whether this is the first time that a kind of request is made, which is watched for
   * longest.
   */
  synchronized boolean isFirst(long start) {
    return lags.putIfAbsent(~start, 0L) == null;
  }
}
