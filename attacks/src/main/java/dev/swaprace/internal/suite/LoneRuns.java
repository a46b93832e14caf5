package dev.swaprace.internal.suite;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.swaprace.internal.system.text.Text;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Complete a survey by running some tests alone, in a sandbox: Java tests that start processes,
 * which the agent cannot see; tests that ran beside others; and processes of unknown runners.
 */
final class LoneRuns {
  private final Survey survey;
  private final Supplier<Duration> timeLeft;
  private final long suiteMillis;
  private final Set<String> unseen = new TreeSet<>();
  private final Set<String> awaited = new TreeSet<>();
  private final Map<String, Set<String>> reachedByProcess = new HashMap<>();

  /** Take how long the whole suite took, and what says how much of the budget is left. */
  LoneRuns(Survey survey, Duration suite, Supplier<Duration> timeLeft) {
    this.timeLeft = timeLeft;
    suiteMillis = suite.toMillis();
    this.survey = survey;
  }

  /** List the runs that may show calls which the suite's own run has not, of some tests. */
  List<Jobs.Task> forUnseenCalls(Predicate<TestCase> wanted) {
    List<Jobs.Task> runs = new ArrayList<>();
    for (TestCase test : fit(wanted.and(each -> survey.log(each).startsProcess))) {
      awaited.add(test.name());
      runs.add(runOf(test, null));
    }
    List<Survey.Offer> offers =
        survey.offers().stream()
            .filter(offer -> offer.processes().stream().anyMatch(wanted))
            .toList();
    // Offers share their larger processes, so they take turns.
    if (!offers.isEmpty()) {
      runs.add(
          new Jobs.Task(
              Set.of(),
              offers.get(0).processes().get(0),
              false,
              job -> offers.forEach(offer -> choose(job, offer))));
    }
    return runs;
  }

  /**
   * List the runs that tell the calls of some tests from those of others. One whose calls were too
   * many to read is a last resort, whichever of them are its own.
   */
  List<Jobs.Task> forMixedCalls(Predicate<TestCase> wanted, @Nullable History history) {
    return fit(wanted).stream()
        .filter(
            test -> {
              TestLog log = survey.log(test);
              return log.mayBeMixed && !log.isSampled && !log.startsProcess;
            })
        .map(test -> runOf(test, history))
        .toList();
  }

  private List<TestCase> fit(Predicate<TestCase> wanted) {
    return survey.tests().stream()
        .filter(wanted)
        .filter(test -> !survey.code().excludes(test) && survey.log(test).hasOnlyPassed())
        .toList();
  }

  private Jobs.Task runOf(TestCase test, @Nullable History history) {
    TestLog log = survey.log(test);
    return new Jobs.Task(
        Set.of(),
        test,
        false,
        job -> learn(test, observe(job, test, log.remains, log.millis, history)));
  }

  /** Give a test's calls, if it passes. */
  private Optional<List<Sighting>> observe(
      Jobs.Job job, TestCase test, Remains remains, long millis, @Nullable History history) {
    return job.with(
        test,
        search -> {
          List<Sighting> calls = new ArrayList<>();
          boolean passed =
              search.observe(test, remains, millis, timeLeft.get(), calls::add).succeeded();
          if (history != null) {
            history.keepLoneRun(test, () -> search.inputsOf(test));
          }
          return passed ? Optional.of(calls) : Optional.<List<Sighting>>empty();
        },
        Optional::isEmpty);
  }

  private void learn(TestCase test, Optional<List<Sighting>> calls) {
    synchronized (this) {
      if (calls.isPresent()) {
        survey.replace(test, calls.get());
        awaited.remove(test.name());
      } else if (timeLeft.get().toMillis() > 0 && awaited.remove(test.name())) {
        unseen.add(test.name());
      }
    }
  }

  /** Take the smallest process that passes alone and reaches the sites. */
  private void choose(Jobs.Job job, Survey.Offer offer) {
    for (TestCase process : offer.processes()) {
      if (survey.code().excludes(process)
          || reachedByProcess
              .computeIfAbsent(process.runner(), unused -> reached(job, process))
              .containsAll(offer.sites())) {
        return;
      }
    }
  }

  private Set<String> reached(Jobs.Job job, TestCase process) {
    long start = System.nanoTime();
    Optional<List<Sighting>> calls = observe(job, process, new Remains(), suiteMillis, null);
    if (calls.isEmpty()) {
      return Set.of();
    }
    synchronized (this) {
      return survey
          .add(process, calls.get(), NANOSECONDS.toMillis(System.nanoTime() - start))
          .sites();
    }
  }

  /** List why the survey is still not whole. */
  synchronized List<String> reasons() {
    List<String> reasons = new ArrayList<>();
    for (String test : unseen) {
      reasons.add(
          test
              + " starts a process and does not pass alone, so that process's calls were not"
              + " seen. Make it pass alone, or leave it out with --exclude.");
    }
    if (!awaited.isEmpty()) {
      reasons.add(
          "The budget ended before Swaprace had seen the calls of the processes that are started"
              + " by "
              + Text.few(List.copyOf(awaited))
              + ". Raise --budget.");
    }
    return reasons;
  }
}
