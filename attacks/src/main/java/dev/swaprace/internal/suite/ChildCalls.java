package dev.swaprace.internal.suite;

import dev.swaprace.internal.targets.suite.Sighting;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.suite.TestCase;
import dev.swaprace.internal.targets.suite.TestLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Complete a survey with the calls of the processes that Java tests start. The agent cannot see
 * them, so each such test runs once more, in a sandbox.
 */
final class ChildCalls {
  private final Survey survey;
  private final Set<String> unseen = new TreeSet<>();

  ChildCalls(Survey survey) {
    this.survey = survey;
  }

  List<TestCase> tests() {
    return survey.tests().stream()
        .filter(test -> survey.log(test).startsProcess && !survey.code().excludes(test))
        .filter(test -> survey.log(test).outcomes.equals(Set.of(TestCase.Outcome.PASSED)))
        .toList();
  }

  void learn(EpisodeSearch search, TestCase test) {
    List<Sighting> calls = new ArrayList<>();
    TestLog log = log(test);
    boolean passed = search.observe(test, log.remains, log.millis, calls::add).succeeded();
    synchronized (this) {
      if (passed) {
        survey.replace(test, calls);
      } else {
        unseen.add(test.name());
      }
    }
  }

  private synchronized TestLog log(TestCase test) {
    return survey.log(test);
  }

  /** List why the survey is still not whole. */
  synchronized List<String> reasons() {
    return unseen.stream()
        .map(
            test ->
                test
                    + " starts a process and does not pass alone, so that process's calls were not"
                    + " seen. Make it pass alone, or leave it out with --exclude.")
        .toList();
  }
}
