package dev.swaprace.internal.engine;

import dev.swaprace.internal.driver.ScenarioDefinition;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Skip a scenario whose first run fails an assumption, as a test framework would. */
final class Assumptions {
  private static final Set<String> FAILURES =
      Set.of(
          "org.opentest4j.TestAbortedException",
          "org.junit.internal.AssumptionViolatedException",
          "org.testng.SkipException");

  /** Carry a failed assumption out through the search. */
  static final class Skipped extends CancellationException {
    private static final long serialVersionUID = 1;

    final RuntimeException assumption;

    Skipped(RuntimeException assumption) {
      this.assumption = assumption;
    }
  }

  private Assumptions() {}

  static boolean isFailure(@Nullable Throwable thrown) {
    return thrown != null
        && Stream.<Class<?>>iterate(thrown.getClass(), Objects::nonNull, Class::getSuperclass)
            .anyMatch(type -> FAILURES.contains(type.getName()));
  }

  static ScenarioDefinition heededBy(ScenarioDefinition definition) {
    AtomicBoolean first = new AtomicBoolean(true);
    return definition.playedBy(
        (run, targets, script) -> {
          boolean isFirst = first.getAndSet(false);
          try {
            definition.player().play(run, targets, script);
          } catch (Throwable thrown) {
            // What the target itself threw comes as the cause.
            Throwable failure = isFailure(thrown) ? thrown : thrown.getCause();
            if (isFirst && isFailure(failure) && failure instanceof RuntimeException assumption) {
              throw new Skipped(assumption);
            }
            // After an attack it only says that the assertions do not apply. The decoys are judged.
            if (run.isClean() || !run.hasRaced() || !isFailure(thrown)) {
              throw thrown;
            }
          }
        });
  }
}
