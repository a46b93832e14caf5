package dev.swaprace.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Secrets;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.inprocess.SearchThread;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;

/**
 * Run a tree of race tests, and tell the listener. Whatever is not green fails; nothing is skipped
 * unasked.
 */
record Execution(EngineExecutionListener listener, Examiner examiner, Settings settings) {
  void run(TestDescriptor descriptor) {
    RaceDescriptor race = (RaceDescriptor) descriptor;
    AtomicReference<Optional<String>> skipped = new AtomicReference<>(Optional.empty());
    TestExecutionResult asked = resultOf(() -> skipped.set(Jupiter.whySkipped(race, settings)));
    Optional<String> reason = requireNonNull(skipped.get());
    if (reason.isPresent()) {
      listener.executionSkipped(race, reason.get());
      return;
    }
    listener.executionStarted(race);
    if (asked.getStatus() != TestExecutionResult.Status.SUCCESSFUL) {
      recordUnproved(race, asked);
      listener.executionFinished(race, asked);
    } else {
      listener.executionFinished(
          race, race.definition == null ? runClass(race) : runTest(race, race.definition));
    }
  }

  /**
   * List the scenarios at and below a descriptor. A wrongly declared one goes by its test's name.
   */
  static List<ScenarioDefinition> definitions(TestDescriptor top) {
    List<ScenarioDefinition> definitions = new ArrayList<>();
    top.accept(
        descriptor -> {
          if (descriptor instanceof RaceDescriptor race && race.definition != null) {
            try {
              definitions.add(race.definition.get());
            } catch (UsageException mistake) {
              definitions.add(
                  ScenarioDefinition.of(
                      race.nesting.name() + "#" + race.getDisplayName(),
                      Origin.of(
                          Origin.From.JUNIT,
                          race.nesting.selector(race.getDisplayName()),
                          List.of()),
                      (run, targets, script) -> {}));
            }
          }
        });
    return definitions;
  }

  /** Keep tests that failed before their search in the report, or the rest would make it green. */
  private void recordUnproved(RaceDescriptor race, TestExecutionResult result) {
    if (result.getStatus() == TestExecutionResult.Status.FAILED) {
      String reason =
          "The test failed before its search ("
              + Text.summary(result.getThrowable().orElseThrow())
              + "). Fix that first.";
      definitions(race).forEach(definition -> examiner.record(definition.unproved(reason)));
    }
  }

  static TestExecutionResult resultOf(Runnable work) {
    try {
      work.run();
      return TestExecutionResult.successful();
    } catch (UsageException e) {
      return TestExecutionResult.failed(refusal(e));
    } catch (Throwable e) {
      return Assumptions.isFailure(e)
          ? TestExecutionResult.aborted(e)
          : TestExecutionResult.failed(e);
    }
  }

  private TestExecutionResult runClass(RaceDescriptor race) {
    TestExecutionResult before =
        resultOf(() -> Jupiter.call(race.nesting.type(), null, "BeforeAll", null));
    recordUnproved(race, before);
    if (before.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
      race.getChildren().forEach(this::run);
    }
    TestExecutionResult after =
        resultOf(() -> Jupiter.call(race.nesting.type(), null, "AfterAll", null));
    return after.getStatus() == TestExecutionResult.Status.SUCCESSFUL ? before : after;
  }

  private TestExecutionResult runTest(
      RaceDescriptor race, Supplier<ScenarioDefinition> definition) {
    TestExecutionResult declared = resultOf(() -> requireNonNull(definition.get()));
    recordUnproved(race, declared);
    return declared.getStatus() == TestExecutionResult.Status.SUCCESSFUL
        ? resultOf(() -> search(definition.get()))
        : declared;
  }

  private void search(ScenarioDefinition definition) {
    ScenarioReport report =
        SearchThread.run(
            () -> examiner.examine(definition),
            () ->
                examiner.record(
                    definition.unproved(
                        "The target ran past the time-out and cannot be stopped inside this JVM."
                            + " Make it end, or run it with Command.java(...).")));
    conclude(definition, report, examiner.describe(report));
  }

  /** Fail a test whose result is not what it should be. */
  // A green verdict must state what it covers, and Surefire shows no report entries.
  @SuppressWarnings("SystemOut")
  static void conclude(ScenarioDefinition definition, ScenarioReport report, String text) {
    String surprise = definition.surprise(report);
    if (surprise != null) {
      String message = (definition.expected().isEmpty() ? "" : surprise) + "\n" + text;
      throw plain(message);
    }
    if (definition.expected().isEmpty()) {
      System.out.print(text);
    }
  }

  static AssertionError refusal(UsageException mistake) {
    return plain(
        Text.printable(new Secrets(new Given()).inRemark(String.valueOf(mistake.getMessage()))));
  }

  /**
   * Make a failure that shows its message. The engine's own frames would only push that off the
   * screen.
   */
  static AssertionError plain(String message) {
    GradleConsole.show(message.endsWith("\n") ? message : message + "\n");
    AssertionError failure = new AssertionError(message);
    failure.setStackTrace(new StackTraceElement[0]);
    return failure;
  }
}
