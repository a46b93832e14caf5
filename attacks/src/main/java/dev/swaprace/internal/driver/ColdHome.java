package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.run.RunResult;
import java.time.Duration;

/** Notice a target that is slow only because each run starts with an empty HOME. */
public final class ColdHome {
  private static final int MANY_CALLS = 500;
  private static final Duration SLOW = Duration.ofMillis(500);

  private ColdHome() {}

  /** Look just after the clean runs. It takes one more run, if they were slow and wrote to HOME. */
  public static void check(Runner runner, RunResult clean, Remarks remarks) {
    Duration cold = runner.cleanRunTime();
    int calls = clean.trace().size();
    if ((calls < MANY_CALLS && cold.compareTo(SLOW) < 0)
        || !clean.ending().succeeded()
        || runner.outOfTime()
        || clean.elsewhere().stream().noneMatch(path -> path.startsWith("<home>"))) {
      return;
    }
    long start = System.nanoTime();
    RunResult warm = runner.runWithWarmHome();
    Duration time = Duration.ofNanos(System.nanoTime() - start);
    boolean fewer = calls >= MANY_CALLS && 2 * warm.trace().size() < calls;
    if (warm.ending().succeeded()
        && (fewer || (cold.compareTo(SLOW) >= 0 && time.multipliedBy(2).compareTo(cold) < 0))) {
      remarks.note(
          Note.Topic.UNTESTED.note(
              "The target is slow because its HOME is cold: a run "
                  + (fewer
                      ? "makes " + calls + " calls, and " + warm.trace().size()
                      : "takes " + cold.toMillis() + " ms, and " + time.toMillis() + " ms")
                  + " with what the last run left there. Run it once yourself with HOME set to a"
                  + " new directory"
                  + (clean.language() == Language.JAVA ? " (and -Duser.home)" : "")
                  + ", and give that with --home DIR. The code that fills HOME is then not"
                  + " tested."));
    }
  }
}
