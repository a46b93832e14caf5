package dev.swaprace.internal.engine;

import dev.swaprace.internal.inprocess.SearchThread;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Subject;
import dev.swaprace.internal.text.Text;
import dev.swaprace.internal.text.UsageException;
import java.util.Optional;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.opentest4j.TestAbortedException;

/**
 * Run a tree of race tests, and tell the listener. Whatever is not green fails; nothing is skipped
 * unasked.
 */
record Execution(EngineExecutionListener listener, Examiner examiner) {
  void run(TestDescriptor descriptor) {
    RaceDescriptor race = (RaceDescriptor) descriptor;
    Optional<String> disabled = Jupiter.disabled(race.element);
    if (disabled.isPresent()) {
      listener.executionSkipped(race, disabled.get());
      return;
    }
    listener.executionStarted(race);
    listener.executionFinished(
        race,
        resultOf(
            () -> {
              if (race.subject == null) {
                runClass(race);
              } else {
                runTest(race.subject.get());
              }
            }));
  }

  static TestExecutionResult resultOf(Runnable work) {
    try {
      work.run();
      return TestExecutionResult.successful();
    } catch (TestAbortedException e) {
      return TestExecutionResult.aborted(e);
    } catch (UsageException e) {
      return TestExecutionResult.failed(plain(Text.printable(String.valueOf(e.getMessage()))));
    } catch (Throwable e) {
      return TestExecutionResult.failed(e);
    }
  }

  private void runClass(RaceDescriptor race) {
    try {
      Jupiter.call(race.type, null, "BeforeAll", null);
      race.getChildren().forEach(this::run);
    } finally {
      Jupiter.call(race.type, null, "AfterAll", null);
    }
  }

  @SuppressWarnings(
      "SystemOut") // A green verdict must state what it covers, and Surefire shows no report
  // entries.
  private void runTest(Subject subject) {
    ScenarioReport report =
        SearchThread.run(
            () -> examiner.examine(subject),
            () ->
                examiner.record(
                    Search.inconclusive(
                        subject,
                        "The target ran past the time-out and cannot be stopped inside this JVM."
                            + " Make it end, or run it with Command.java(...).")));
    String text = examiner.describe(report);
    String surprise = subject.surprise(report);
    if (surprise != null) {
      throw plain((subject.expected() == null ? "" : surprise) + "\n" + text);
    }
    if (subject.expected() == null) {
      System.out.print(text);
    }
  }

  /** The engine's own frames would only push the finding off the screen. */
  private static AssertionError plain(String message) {
    AssertionError failure = new AssertionError(message);
    failure.setStackTrace(new StackTraceElement[0]);
    return failure;
  }
}
