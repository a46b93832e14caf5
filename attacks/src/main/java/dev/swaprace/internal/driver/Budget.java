package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.options.Options;
import java.time.Duration;

/**
 * Hold the time of one scenario. No schedule starts once it is spent. What is under way then, and
 * the replays of the findings, get half a time-out more, which leaves time to clean up and report.
 */
public record Budget(long end, long cutOff) {
  private static final Duration FOR_EVER = Duration.ofDays(3650);

  public static Budget startingNow(Options options) {
    return startingNow(options.budget(), options);
  }

  public static Budget startingNow(Duration time, Options options) {
    long end = System.nanoTime() + time.toNanos();
    return new Budget(end, end + options.timeout().toNanos() / 2);
  }

  public static Budget unlimited() {
    long end = System.nanoTime() + FOR_EVER.toNanos();
    return new Budget(end, end);
  }

  boolean isSpent() {
    return System.nanoTime() - end > 0;
  }

  boolean isCutOff() {
    return System.nanoTime() - cutOff >= 0;
  }
}
