package dev.swaprace.internal.suite;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.intercept.jvm.ProjectFrames;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.ProjectCode;
import dev.swaprace.internal.targets.suite.Remains;
import dev.swaprace.internal.targets.suite.Sighting;
import dev.swaprace.internal.targets.suite.Survey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Race a single test, of which nothing is known yet. */
public final class SingleTest {
  private SingleTest() {}

  /**
   * Search it, or replay one of its findings.
   *
   * @param own the names of the test's own classes
   */
  public static ScenarioReport run(
      TestCase test,
      Predicate<String> own,
      SuiteOptions given,
      Origin origin,
      @Nullable Finding replayed,
      Progress progress) {
    try (EpisodeSearch search = new EpisodeSearch(given, given.code())) {
      List<Sighting> calls = new ArrayList<>();
      Ending end = search.observe(test, new Remains(), 0, Rounds.LEAST_BUDGET, calls::add);
      List<String> problems =
          end.succeeded()
              ? List.of()
              : List.of(
                  "The test does not pass alone, in a JVM of its own: it "
                      + end.detail().lines().findFirst().orElse("")
                      + ". Make it independent of other tests.");
      SuiteOptions options = given;
      Survey survey = survey(test, calls, options);
      if (survey.sites().isEmpty() && given.include().isEmpty()) {
        // The code under test may lie among the tests.
        options =
            new SuiteOptions(
                given.search(),
                calls.stream()
                    .flatMap(call -> call.site().frames().stream())
                    .filter(frame -> frame.owner() == Frame.Owner.TEST)
                    .map(Frame::className)
                    .filter(name -> !own.test(name) && !ProjectFrames.runsTests(name))
                    .distinct()
                    .toList(),
                given.exclude(),
                "",
                false,
                given.unconfined(),
                given.toleratesCauses());
        survey = survey(test, calls, options);
      }
      ProjectCode code = survey.code();
      SuiteSearch suite = new SuiteSearch(survey, options, ChangedFiles.since("", ""), origin);
      if (replayed != null) {
        return suite.replay(replayed, 1, problems);
      }
      return (problems.isEmpty() ? race(suite, search.of(code), progress) : suite)
          .report(problems, false);
    }
  }

  private static SuiteSearch race(SuiteSearch suite, EpisodeSearch search, Progress progress) {
    try (Jobs one = new Jobs(1, () -> search)) {
      return suite.race(Duration.ZERO, progress, one, null);
    }
  }

  private static Survey survey(TestCase test, List<Sighting> calls, SuiteOptions options) {
    Survey survey = new Survey(options.code());
    Survey.Reader reader = survey.new Reader();
    TestCase known = reader.started(test.id(), test.name(), test.file(), test.process());
    calls.forEach(call -> reader.saw(known, call));
    reader.ended(known, TestCase.Outcome.PASSED, 0);
    return survey;
  }
}
