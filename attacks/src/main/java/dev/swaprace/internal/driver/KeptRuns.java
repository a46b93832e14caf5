package dev.swaprace.internal.driver;

import dev.swaprace.internal.run.RunResult;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Keep the attacks that were run on one scenario, so that a search which asks for one again gets it
 * at no cost. A search that repeats a run means to see another sample, so each repeat is kept by
 * itself.
 */
public final class KeptRuns {
  /** They take no more memory than one run may. */
  private static final int MAX_CALLS = RunResult.MAX_CALLS;

  private final Map<Object, RunResult> vouched = new HashMap<>();

  /** Begin one search's use of them. */
  synchronized Use use() {
    return new Use(vouched);
  }

  public synchronized void clear() {
    vouched.clear();
  }

  private synchronized void add(Map<Object, RunResult> runs) {
    vouched.putAll(runs);
  }

  /** Hold the runs of earlier searches, and those of one that nobody else may rely on yet. */
  final class Use {
    private final Map<Object, RunResult> runs;
    private final Map<Object, Integer> asked = new HashMap<>();
    private int calls;
    private boolean hasRun;

    private Use(Map<Object, RunResult> earlier) {
      runs = new HashMap<>(earlier);
      calls = runs.values().stream().mapToInt(run -> run.trace().size()).sum();
    }

    /** Give a sample that this search has not had from this method. */
    RunResult next(Object attack, Supplier<RunResult> maker) {
      return sample(attack, asked.merge(attack, 1, Integer::sum), maker);
    }

    /** Give the sample with a number, from 1, whoever has had it. */
    RunResult sample(Object attack, int number, Supplier<RunResult> maker) {
      Object key = List.of(attack, number);
      return Objects.requireNonNullElseGet(
          runs.get(key),
          () -> {
            hasRun = true;
            RunResult made = maker.get();
            if (made.gaps().isEmpty() && calls + made.trace().size() <= MAX_CALLS) {
              calls += made.trace().size();
              runs.put(key, made);
            }
            return made;
          });
    }

    /** Give the samples from the first on again. */
    void rewind() {
      asked.clear();
    }

    /** Say whether any run was really made. */
    boolean hasRun() {
      return hasRun;
    }

    /** Let later searches have these runs, since none has changed what the target does. */
    void vouch() {
      add(runs);
    }
  }
}
