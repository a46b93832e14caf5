package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.Adapters;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Episode;
import dev.swaprace.internal.targets.suite.ProjectCode;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.model.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Race the sites that a survey found, and report on the suite as one scenario. */
public final class SuiteSearch {
  private final Survey survey;
  private final SuiteOptions suite;
  private final Options options;
  private final Scope scope;
  private final Origin origin;
  private final Tally tally;
  private final SuiteMemory memory;
  private Selection selection;
  private boolean failedFast;
  private @Nullable String notReused;

  public SuiteSearch(Survey survey, SuiteOptions suite, ChangedFiles changed, Origin origin) {
    this.survey = survey;
    this.suite = suite;
    this.origin = origin;
    options = suite.search();
    scope = new Scope(survey.code(), suite, changed);
    tally = new Tally(scope::wants);
    memory = new SuiteMemory(!options.exhaustive(), suite.toleratesCauses(), scope::wants);
    selection = select();
  }

  /** Give what a user is told before any test runs, given how to leave a test out. */
  public static String warning(String excluding) {
    return "The suite runs once as it is. Then the tests that reach file calls run many times each,"
        + " with all their side effects. To keep a test from being repeated, add "
        + excluding
        + ".";
  }

  private Selection select() {
    return new Selection(
        survey,
        key -> scope.whyNot(requireNonNull(survey.sites().get(key))).isEmpty(),
        memory,
        options.attacksTmp());
  }

  /**
   * Race them.
   *
   * @param plain how long the suite took, which sets the default budget
   * @param history what earlier runs have proved, if that is kept
   */
  public SuiteSearch race(Duration plain, Progress progress, @Nullable History history) {
    try (Jobs jobs = new Jobs(suite.jobs(), () -> new EpisodeSearch(suite, survey.code()))) {
      return race(plain, progress, jobs, history);
    }
  }

  SuiteSearch race(Duration plain, Progress progress, Jobs jobs, @Nullable History history) {
    Rounds rounds = new Rounds(options, plain, progress, survey, memory, tally, jobs);
    LoneRuns alone = new LoneRuns(survey, plain, rounds::timeLeft);
    rounds.runWhileThereIsTime(alone.forUnseenCalls(any -> true));
    rounds.runWhileThereIsTime(
        alone.forMixedCalls(
            history == null ? any -> true : history.settled(survey).negate(), history));
    tally.reasons.addAll(alone.reasons());
    if (history != null) {
      history.steadyTimes(survey);
      notReused = history.whyNotReused(survey).orElse(null);
    }
    selection = select();
    rounds.search(selection, history);
    failedFast = rounds.hasFailedFast();
    if (!selection.isDone() && !tally.reasons.contains(Interruption.REASON)) {
      tally.reasons.add(
          failedFast
              ? "The search stopped at its first failing finding. Leave out --fail-fast to see all."
              : "The budget ended before each line was raced in every way that the tests reach it. "
                  + (history == null ? "Raise" : "Run the command again to go on, raise")
                  + " --budget, split the run with --shard, or narrow it with --since or"
                  + " --include.");
    }
    return this;
  }

  /** Run a finding's example again. */
  public ScenarioReport replay(Finding finding, int times, List<String> problems) {
    Example.Test stored = requireNonNull(finding.example().test());
    Episode episode = new Episode(stored.line(), stored.occurrence());
    try (Jobs one = new Jobs(1, () -> new EpisodeSearch(suite, survey.code()))) {
      LoneRuns alone = new LoneRuns(survey, Rounds.LEAST_BUDGET, () -> Rounds.LEAST_BUDGET);
      Predicate<TestCase> wanted = test -> test.id().equals(stored.id());
      one.run(alone.forUnseenCalls(wanted));
      one.run(alone.forMixedCalls(wanted, null));
    }
    Optional<Candidate> candidate =
        survey.tests().stream()
            .filter(
                test ->
                    (test.id().equals(stored.id()) || test.name().equals(stored.id()))
                        && survey.log(test).visits.containsKey(episode))
            .map(test -> new Candidate(test, episode, survey.log(test)))
            .findFirst();
    Tally one = new Tally(any -> true);
    one.reasons.addAll(problems);
    if (candidate.isPresent()) {
      try (EpisodeSearch search = new EpisodeSearch(suite, survey.code())) {
        ScenarioReport report = search.replay(candidate.get(), finding, times).report();
        one.add(candidate.get(), report);
        one.reasons.addAll(report.reasons());
      }
    } else {
      one.reasons.add(
          "The test "
              + stored.name()
              + " did not run, or no longer calls production code from "
              + stored.line()
              + ". Run the search again.");
    }
    return report(
        one, Coverage.Mode.REPLAY, null, List.of(), survey.whyFailing().stream().toList());
  }

  /**
   * Report what has been raced.
   *
   * @param problems why the survey proves less than it should, each with its remedy
   * @param whole whether the tests are all of the project's, so that what they miss is worth
   *     listing
   */
  public ScenarioReport report(List<String> problems, boolean whole) {
    tally.reasons.addAll(problems);
    if (!survey.withAsynchronousCalls().isEmpty()) {
      tally.reasons.add(
          "In "
              + Text.few(survey.withAsynchronousCalls())
              + ", a library such as tokio::fs uses files on a thread of its own. No line of the"
              + " project is on its stack, so those calls were not raced. Call std::fs inside"
              + " spawn_blocking there, or leave the tests' file out with --exclude.");
    }
    UnreachedCalls unreached =
        whole ? new UnreachedCalls(survey, scope::wants, !suite.include().isEmpty()) : null;
    List<Note> notes = new ArrayList<>();
    if (!survey.withStrayCalls().isEmpty()) {
      notes.add(
          Note.Topic.UNTESTED.note(
              "Not raced: calls that a library made with no line of the project on their stack,"
                  + " before production code had made any, in "
                  + Text.count(survey.withStrayCalls().size(), "test")
                  + " such as "
                  + survey.withStrayCalls().get(0)
                  + ". If production code relies on that library, name it with the option"
                  + " include."));
    }
    List<String> processes =
        survey.tests().stream()
            .filter(test -> test.process().adapter().equals(Adapters.ANY))
            .map(TestCase::name)
            .distinct()
            .toList();
    if (!processes.isEmpty()) {
      notes.add(
          Note.of(
              "Swaprace does not know the runner of some tests, so each schedule ran a whole"
                  + " process again, which is slower than one test: "
                  + Text.few(processes)
                  + "."));
    }
    if (selection.reusedLines() > 0) {
      notes.add(
          Note.Topic.REUSED.note(
              "Reused what an earlier run showed of "
                  + Text.count(selection.reusedLines(), "line")
                  + ", since nothing that those tests read has changed. --fresh races all again."));
    }
    if (notReused != null) {
      notes.add(
          Note.of(
              (selection.reusedLines() > 0 ? "The rest of the history" : "The history")
                  + " was not reused, since "
                  + notReused
                  + "."));
    }
    long represented = selection.represented();
    if (represented > 0) {
      notes.add(
          Note.Topic.UNTESTED.note(
              "Not searched by themselves: "
                  + Text.count(represented, "chain")
                  + " of callers, since another caller of the same line was. --exhaustive searches"
                  + " each."));
    }
    suite.exclude().stream()
        .filter(this::excludesNothing)
        .forEach(
            what -> notes.add(Note.of("The option exclude matches no line and no test: " + what)));
    if (unreached != null) {
      unreached
          .unreadable()
          .forEach(
              place ->
                  notes.add(
                      Note.of(
                          "The classes in "
                              + place
                              + " cannot be read, so calls that no test reached may be missing from"
                              + " the list.")));
    }
    Suite result =
        new Suite(
            (int) survey.tests().stream().filter(test -> !survey.log(test).wasSkipped()).count(),
            new SiteOutcomes(survey, scope, selection, failedFast).all(),
            selection.setAside(),
            unreached == null ? List.of() : unreached.found(),
            tally.episodes());
    List<Note> gaps = new ArrayList<>();
    survey.whyFailing().ifPresent(gaps::add);
    boolean unchanged =
        !suite.since().isEmpty()
            && !result.sites().isEmpty()
            && result.count(Suite.State.LEFT_OUT) == result.sites().size()
            && result.unreached().isEmpty();
    if (unchanged && suite.allowUnchanged()) {
      notes.add(
          Note.of(
              "No line that a test reaches has changed since "
                  + suite.since()
                  + ", so none was raced."));
    } else if (tally.reasons.isEmpty()
        && gaps.isEmpty()
        && result.whyNotWhole().isEmpty()
        && result.count(Suite.State.RACED) + result.count(Suite.State.OTHER_SHARD) == 0) {
      gaps.add(
          Note.Topic.NOTHING_RACED.note(
              "Nothing was raced: "
                  + (unchanged
                      ? "no line that a test reaches has changed since "
                          + suite.since()
                          + ". Add --allow-unchanged to let that pass."
                      : whyNothing(result))));
    }
    result.whyNotWhole().ifPresent(gaps::add);
    return report(tally, Coverage.Mode.SEARCH, result, notes, gaps);
  }

  private boolean excludesNothing(String what) {
    ProjectCode alone = new ProjectCode(options.here(), List.of(), List.of(what));
    return survey.sites().values().stream().allMatch(alone::wants)
        && survey.tests().stream().noneMatch(alone::excludes);
  }

  private static String whyNothing(Suite result) {
    if (result.tests() == 0) {
      return "no test was seen to use a file. Give a command that runs the project's tests. On the"
          + " JVM, those must run under JUnit or TestNG, on Java 17 or later.";
    }
    return result.sites().isEmpty()
        ? "no test made production code use a file. If that code lies in a jar, among installed"
            + " packages or beside the tests, name it with the option include."
        : "the options leave out every line that opens or changes a file, or the tests reach none."
            + " Add a test that reaches one.";
  }

  private ScenarioReport report(
      Tally sum, Coverage.Mode mode, @Nullable Suite result, List<Note> notes, List<Note> gaps) {
    return new ScenarioReport(
            options.text(Option.NAME, "existing tests"),
            "",
            Verdict.INCONCLUSIVE,
            sum.calls,
            sum.schedules,
            List.of(),
            List.of(),
            sum.findings(),
            new Coverage(
                mode,
                options.reach(),
                options.depth(),
                suite.moves(),
                options.all(Option.TRUST),
                options.failOn(),
                sum.planned,
                options.shard().index(),
                options.shard().count(),
                null,
                List.of(),
                sum.represented,
                result,
                null),
            origin,
            suite.toMap())
        .saying(
            Stream.concat(notes.stream(), sum.notes().stream()).toList(),
            Stream.concat(sum.reasons.stream().map(Note::of), gaps.stream()).toList())
        .judged();
  }
}
