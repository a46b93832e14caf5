package dev.swaprace.internal.suite;

import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Remains;
import dev.swaprace.internal.targets.suite.Sighting;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.suite.TestLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Complete a survey by running some tests alone, in a sandbox: Java tests that start processes,
 * which the agent cannot see; tests that ran beside others; and processes of unknown runners.
 */
final class LoneRuns {
  private final Survey survey;
  private final long suiteMillis;
  private final Set<String> unseen = new TreeSet<>();
  private final Map<String, Set<String>> reachedByProcess = new HashMap<>();

  /** Take how long the whole suite took. */
  LoneRuns(Survey survey, Duration suite) {
    suiteMillis = suite.toMillis();
    this.survey = survey;
  }

  /** List the runs that may tell more of the tests which match. */
  List<Consumer<EpisodeSearch>> of(Predicate<TestCase> wanted) {
    List<Consumer<EpisodeSearch>> runs = new ArrayList<>();
    for (TestCase test : survey.tests()) {
      TestLog log = survey.log(test);
      if ((log.startsProcess || log.mayBeMixed)
          && wanted.test(test)
          && !survey.code().excludes(test)
          && log.outcomes.equals(Set.of(TestCase.Outcome.PASSED))) {
        runs.add(search -> learn(search, test, log));
      }
    }
    List<Survey.Offer> offers =
        survey.offers().stream()
            .filter(offer -> offer.processes().stream().anyMatch(wanted))
            .toList();
    // Offers share their larger processes, so they take turns.
    if (!offers.isEmpty()) {
      runs.add(search -> offers.forEach(offer -> choose(search, offer)));
    }
    return runs;
  }

  private void learn(EpisodeSearch search, TestCase test, TestLog log) {
    List<Sighting> calls = new ArrayList<>();
    boolean passed = search.observe(test, log.remains, log.millis, calls::add).succeeded();
    synchronized (this) {
      if (passed) {
        survey.replace(test, calls);
      } else if (log.startsProcess) {
        unseen.add(test.name());
      }
    }
  }

  /** Take the smallest process that passes alone and reaches the sites. */
  private void choose(EpisodeSearch search, Survey.Offer offer) {
    for (TestCase process : offer.processes()) {
      if (survey.code().excludes(process)
          || reachedByProcess
              .computeIfAbsent(process.runner(), unused -> reached(search, process))
              .containsAll(offer.sites())) {
        return;
      }
    }
  }

  private Set<String> reached(EpisodeSearch search, TestCase process) {
    List<Sighting> calls = new ArrayList<>();
    long start = System.nanoTime();
    if (!search.observe(process, new Remains(), suiteMillis, calls::add).succeeded()) {
      return Set.of();
    }
    synchronized (this) {
      return survey.add(process, calls, (System.nanoTime() - start) / 1_000_000).sites();
    }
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
