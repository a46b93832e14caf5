package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.search.Turns;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Survey;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Search the episodes that a selection chooses, round by round, within one budget. */
final class Rounds {
  static final Duration LEAST_BUDGET = Duration.ofMinutes(10);
  private static final int TIMES_THE_SUITE = 6;

  /**
   * One episode may take this long, or a fiftieth of the budget, before the others have had their
   * turn.
   */
  private static final Duration FIRST_TURN = Duration.ofSeconds(60);

  private static final int TURNS = 50;

  /** How much longer each further turn is. */
  private static final int LONGER = 4;

  /** Leave a search that has started early, and that those before it have made needless. */
  private static final class Needless extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  private final Options options;
  private final Progress progress;
  private final Survey survey;
  private final SuiteMemory memory;
  private final Tally tally;
  private final Jobs jobs;
  private final Duration budget;
  private final long end;

  /** Take how long the suite took, which sets the default budget. That starts now. */
  Rounds(
      Options options,
      Duration plain,
      Progress progress,
      Survey survey,
      SuiteMemory memory,
      Tally tally,
      Jobs jobs) {
    this.options = options;
    this.progress = progress;
    this.survey = survey;
    this.memory = memory;
    this.tally = tally;
    this.jobs = jobs;
    budget =
        options.has(Option.BUDGET)
            ? options.budget()
            : Collections.max(List.of(LEAST_BUDGET, plain.multipliedBy(TIMES_THE_SUITE)));
    end = System.nanoTime() + budget.toNanos();
  }

  boolean hasFailedFast() {
    return options.failFast()
        && tally.count(finding -> finding.fails(options.failOn()) && !progress.accepts(finding))
            > 0;
  }

  Duration timeLeft() {
    return Duration.ofNanos(Math.max(1, end - System.nanoTime()));
  }

  private boolean goesOn() {
    return end - System.nanoTime() > 0
        && !tally.reasons.contains(Interruption.REASON)
        && !hasFailedFast();
  }

  void runWhileThereIsTime(List<Jobs.Task> tasks) {
    jobs.run(
        tasks.stream()
            .map(
                task ->
                    new Jobs.Task(
                        task.shares(),
                        task.test(),
                        task.dear(),
                        job -> {
                          if (goesOn()) {
                            task.work().accept(job);
                          }
                        }))
            .toList());
    memory.endBatch();
  }

  void search(Selection selection, @Nullable History history) {
    if (history != null) {
      history.reuse(survey, selection.candidates(), memory, new Reuse(selection));
      memory.endBatch();
    }
    SuiteProgress shown = new SuiteProgress(progress, tally, selection, options.failOn(), end);
    try {
      for (Round round : Round.values()) {
        new Pass(round, selection, history, shown).run();
      }
      if (history != null && goesOn() && selection.isDone()) {
        history.complete();
      }
    } finally {
      Optional.ofNullable(history).ifPresent(History::save);
    }
  }

  private Map<String, Suite.State> enter(
      Selection selection, Candidate candidate, EpisodeSearch.Result result, boolean isReused) {
    tally.add(candidate, result.report());
    enterRaced(candidate.shown(), selection.standsFor(candidate).stream(), result);
    return selection.enter(candidate, result, isReused);
  }

  private void enterRaced(Example.Test test, Stream<Site> sites, EpisodeSearch.Result result) {
    if (result.end() == EpisodeSearch.End.WHOLE) {
      tally.raced(
          test, sites.map(Scope::entryMethod).distinct().sorted().toList(), result.report());
    }
  }

  private final class Reuse implements History.Taker {
    private final Selection selection;

    Reuse(Selection selection) {
      this.selection = selection;
    }

    @Override
    public void take(Candidate candidate, EpisodeSearch.Result result) {
      enter(selection, candidate, result, true);
    }

    @Override
    public void take(TestCase test, HistoryFile.Proof proof, EpisodeSearch.Result result) {
      Example.Test shown = Candidate.shown(test, proof.episode());
      tally.add(shown, result.report());
      enterRaced(shown, proof.reached().stream().map(survey.sites()::get), result);
      selection.restore(test.name(), proof, result.seen());
    }

    @Override
    public void settle(Predicate<TestCase> unchanged) {
      selection.settle(unchanged);
    }
  }

  private final class Pass {
    private final Round which;
    private final Selection selection;
    private final @Nullable History history;
    private final SuiteProgress shown;

    Pass(Round which, Selection selection, @Nullable History history, SuiteProgress shown) {
      this.which = which;
      this.selection = selection;
      this.history = history;
      this.shown = shown;
    }

    void run() {
      Duration turn = Collections.max(List.of(FIRST_TURN, budget.dividedBy(TURNS)));
      Duration longer = turn;
      while (goesOn()) {
        List<Candidate> next = selection.next(which);
        List<Candidate> again = selection.unfinished(which);
        if (!next.isEmpty()) {
          run(next, turn);
        } else if (!again.isEmpty()) {
          longer = again.size() == 1 ? budget : longer.multipliedBy(LONGER);
          run(again, longer);
        } else {
          return;
        }
      }
    }

    private void run(List<Candidate> candidates, Duration most) {
      runWhileThereIsTime(candidates.stream().map(each -> task(each, most)).toList());
    }

    private Jobs.Task task(Candidate candidate, Duration most) {
      Set<String> shares = new HashSet<>(Set.of(candidate.test.name()));
      candidate
          .visit
          .ways
          .keySet()
          .forEach(site -> shares.add(requireNonNull(survey.sites().get(site)).place()));
      return new Jobs.Task(
          shares,
          candidate.test,
          candidate.isDear(),
          job -> {
            Optional<EpisodeSearch.Searched> searched = search(job, candidate, shares, most);
            job.awaitTurn();
            searched
                .or(() -> search(job, candidate, shares, most))
                .filter(any -> selection.isNeeded(candidate, which))
                .ifPresent(each -> keep(candidate, each));
          });
    }

    /** Search an episode, unless it is not needed. It may start before its turn. */
    private Optional<EpisodeSearch.Searched> search(
        Jobs.Job job, Candidate candidate, Set<String> shares, Duration most) {
      BooleanSupplier needed = () -> goesOn() && selection.isNeeded(candidate, which);
      if (!needed.getAsBoolean()) {
        return Optional.empty();
      }
      Turns turns =
          new Turns() {
            @Override
            public boolean isEarly() {
              return !job.hasTurn() && needed.getAsBoolean();
            }

            @Override
            public SuiteMemory.Turn preview() {
              return memory.turn(which == Round.FIRST_SWAPS, shares);
            }

            @Override
            public SuiteMemory.Turn await() {
              boolean early = !job.hasTurn();
              job.awaitTurn();
              if (!selection.isNeeded(candidate, which) || (early && !goesOn())) {
                throw new Needless();
              }
              return preview();
            }

            @Override
            public Duration time() {
              return Collections.min(List.of(most, timeLeft()));
            }
          };
      try {
        return Optional.of(
            job.with(
                candidate.test,
                search -> search.search(candidate, turns, shown),
                searched -> goesOn() && searched.result().mayBeDisturbed()));
      } catch (Needless needless) {
        return Optional.empty();
      }
    }

    private void keep(Candidate candidate, EpisodeSearch.Searched searched) {
      SuiteMemory.Turn turn = searched.turn();
      if (turn != null) {
        turn.keep(searched.result().report());
      }
      Map<String, Suite.State> covered = enter(selection, candidate, searched.result(), false);
      if (history != null) {
        history.keep(candidate, searched, covered);
      }
      shown.episodeEnded();
    }
  }
}
