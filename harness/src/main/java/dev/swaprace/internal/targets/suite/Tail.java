package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Frame;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Find the point of one run after which a test can say no more about an episode. The rest of a test
 * matters only because a refusal may still be on its way out, through a {@code finally} block and
 * the teardown. If the episode made its usual calls, and the same function of the test has called
 * production code several more times, it has gone on.
 */
public final class Tail {
  private static final int FURTHER_EPISODES = 3;

  private final @Nullable Tail measured;
  private boolean wanted;
  private List<Object> calls = List.of();
  private final Set<Episode> further = new HashSet<>();
  private @Nullable Frame caller;
  private long start;
  private volatile boolean begun;

  private Tail(boolean wanted, @Nullable Tail measured) {
    this.wanted = wanted;
    this.measured = measured;
  }

  /** Make one that finds the point, and lets the run go on. */
  public static Tail toMeasure() {
    return new Tail(true, null);
  }

  /** Make one that ends the run there, given that of a clean run; or none, to do nothing. */
  public static Tail toSkip(@Nullable Tail measured) {
    return new Tail(measured != null, measured);
  }

  /**
   * Learn that the episode is over.
   *
   * @param made its calls, each with whether it failed
   * @param endingDecides whether the harm depends on the rest of the run
   */
  void episodeEnded(List<Object> made, boolean endingDecides) {
    calls = made;
    wanted &= measured == null || (!endingDecides && made.equals(measured.calls));
  }

  /** Learn from which frame of the test the episode was started, if that is known. */
  void episodeCalledFrom(@Nullable Frame test) {
    caller = test;
  }

  /** Say whether the calls after the episode must still be looked at. */
  boolean isAwaited() {
    return wanted && caller != null && !begun;
  }

  /** Take a call that falls in a later episode. */
  void saw(Episode later, @Nullable Frame test) {
    if (wanted
        && test != null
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
    return measured != null && begun;
  }

  /** Say how long the run has gone on past that point. */
  public Duration length() {
    return begun ? Duration.ofNanos(System.nanoTime() - start) : Duration.ZERO;
  }
}
