package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Frame;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Find the point of one run after which a test can say no more about an episode. The rest of a test
 * matters only because a refusal may still be on its way out, through a {@code finally} block and
 * the teardown. Once the same function of the test has called production code several more times,
 * it has plainly gone on.
 */
public final class Tail {
  private static final int FURTHER_EPISODES = 3;

  /** Say what a run does about that point. */
  public enum Use {
    IGNORE,
    MEASURE,
    SKIP
  }

  private final Use use;
  private final Set<Episode> further = new HashSet<>();
  private @Nullable Frame caller;
  private long start;
  private volatile boolean begun;

  public Tail(Use use) {
    this.use = use;
  }

  /** Learn from which frame of the test the episode was started, if that is known. */
  void episodeCalledFrom(@Nullable Frame test) {
    caller = test;
  }

  /** Say whether the calls after the episode must still be looked at. */
  boolean isAwaited() {
    return use != Use.IGNORE && caller != null && !begun;
  }

  /** Take a call that falls in a later episode. */
  void saw(Episode later, @Nullable Frame test) {
    if (test != null
        && caller != null
        && test.file().equals(caller.file())
        && test.method().equals(caller.method())
        && further.add(later)
        && further.size() == FURTHER_EPISODES) {
      start = System.nanoTime();
      begun = true;
    }
  }

  /** Say whether the run is to be ended, and to count as passed. */
  public boolean isSkipped() {
    return use == Use.SKIP && begun;
  }

  /** Say how long the run has gone on past that point. */
  public Duration length() {
    return begun ? Duration.ofNanos(System.nanoTime() - start) : Duration.ZERO;
  }
}
