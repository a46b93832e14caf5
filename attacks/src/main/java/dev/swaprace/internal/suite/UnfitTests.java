package dev.swaprace.internal.suite;

import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.suite.TestLog;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Know which tests are not run again, and why. */
final class UnfitTests {
  private record Unfit(boolean isListed, String reason) {
    static final Unfit SKIPPED = new Unfit(false, "It is skipped. Let it run.");
    static final Unfit EXCLUDED = new Unfit(true, "The option exclude names it.");
  }

  private final Map<String, Unfit> byName = new TreeMap<>();

  UnfitTests(Survey survey) {
    for (TestCase test : survey.tests()) {
      TestLog log = survey.log(test);
      Unfit unfit = whyUnfit(survey, test, log);
      if (unfit != null
          && (!log.visits.isEmpty() || log.outcomes.contains(TestCase.Outcome.FAILED))) {
        byName.put(test.name(), unfit);
      }
    }
  }

  private static @Nullable Unfit whyUnfit(Survey survey, TestCase test, TestLog log) {
    if (!log.outcomes.contains(TestCase.Outcome.PASSED)) {
      return log.wasSkipped()
          ? Unfit.SKIPPED
          : new Unfit(true, "It fails by itself. Make it pass.");
    }
    if (log.outcomes.contains(TestCase.Outcome.FAILED)) {
      return new Unfit(
          true,
          "It is flaky: it both failed and passed in the suite's own run. Make it pass each time.");
    }
    return survey.code().excludes(test) ? Unfit.EXCLUDED : null;
  }

  void add(TestCase test, String reason) {
    byName.put(test.name(), new Unfit(true, reason));
  }

  boolean include(Candidate candidate) {
    return byName.containsKey(candidate.test.name());
  }

  boolean isExcluded(Candidate candidate) {
    return Unfit.EXCLUDED.equals(byName.get(candidate.test.name()));
  }

  Optional<String> reason(Candidate candidate) {
    return Optional.ofNullable(byName.get(candidate.test.name())).map(Unfit::reason);
  }

  List<Suite.SetAside> listed() {
    return byName.entrySet().stream()
        .filter(test -> test.getValue().isListed())
        .map(test -> new Suite.SetAside(test.getKey(), test.getValue().reason()))
        .toList();
  }
}
