package dev.swaprace.internal.targets.suite;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Know after which calls a test falls silent for good, as when it joins a thread that spins. Code
 * may also sleep and then go on, so a call must have led to whole time-outs before a shorter
 * silence counts.
 */
final class Silences {
  private static final int TIME_OUTS = 2;
  private static final long LEAST_NANOS = Duration.ofMillis(500).toNanos();
  private static final int TIMES_THE_USUAL = 3;

  private final LongSupplier nanos;
  private final AtomicLong longestInCleanRun = new AtomicLong();
  private final Map<String, Integer> timeOuts = new ConcurrentHashMap<>();

  Silences(LongSupplier nanos) {
    this.nanos = nanos;
  }

  /** Follow one run of the test, from the first call that is attacked. */
  final class Watch {
    private final boolean clean;
    private final AtomicLong longest = new AtomicLong();
    private volatile long since;
    private volatile @Nullable String last;

    Watch(boolean clean) {
      this.clean = clean;
    }

    /** Learn of any call, or of the run's end. */
    void heard() {
      long now = nanos.getAsLong();
      if (last != null) {
        (clean ? longestInCleanRun : longest).accumulateAndGet(now - since, Math::max);
      }
      since = now;
    }

    /**
     * Learn that the call was one of those under attack, by a name for its stack and its answer.
     */
    void was(String call) {
      last = call;
    }

    private boolean isLong(long silence) {
      return silence > LEAST_NANOS + TIMES_THE_USUAL * longestInCleanRun.get();
    }

    boolean isForGood() {
      String call = last;
      return !clean
          && call != null
          && timeOuts.getOrDefault(call, 0) >= TIME_OUTS
          && isLong(nanos.getAsLong() - since);
    }

    void timedOut() {
      String call = last;
      if (!clean && call != null && isLong(longest.get())) {
        timeOuts.merge(call, 1, Integer::sum);
      }
    }
  }
}
