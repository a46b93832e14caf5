package dev.swaprace.internal.targets.server;

import dev.swaprace.internal.intercept.process.Activity;
import dev.swaprace.internal.system.text.Recent;
import java.util.Map;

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
   * @param usual the wait after a course of calls that is new
   */
  synchronized long patience(long course, Activity activity, long usual) {
    Long lag = lags.get(course);
    if (lag != null) {
      return lag == 0 ? 0 : 2 * lag + MARGIN_NANOS;
    }
    return longest > 0
        ? Math.max(usual, 2 * longest + MARGIN_NANOS)
        : activity == Activity.TIMED ? usual : 0;
  }

  /**
   * Say whether this is the first time that a kind of request is made, which is watched for
   * longest.
   */
  synchronized boolean isFirst(long start) {
    return lags.putIfAbsent(~start, 0L) == null;
  }
}
