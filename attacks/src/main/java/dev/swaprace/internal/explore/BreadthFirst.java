package dev.swaprace.internal.explore;

import dev.swaprace.internal.driver.Estimate;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Text;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Run all that the frontier holds, the schedules of few moves first. */
public final class BreadthFirst implements Frontier.Order {
  /** Runs are read in waves whose size does not depend on the jobs, so neither do the findings. */
  private static final int FIRST_WAVE = 4;

  private static final int WAVE = 32;

  private final SearchContext context;
  private final CallMap map;
  private final Frontier frontier;
  private final FirstMoves firstMoves;
  private int timedOut;

  public BreadthFirst(SearchContext context, CallMap map, Set<Answer> answers) {
    this.context = context;
    this.map = map;
    frontier = new Frontier(context, map, answers, this);
    firstMoves = new FirstMoves(context, map, frontier);
  }

  @Override
  public int tier(Candidate candidate) {
    return switch (candidate.tier()) {
      case SWAP -> 0;
      case PLANTED -> 1;
      case SHALLOW -> 2;
      case DEEP -> 2 + candidate.schedule().size();
    };
  }

  @Override
  public Object kind(Candidate candidate) {
    return List.of(
        tier(candidate),
        candidate.answer(),
        candidate.call().site().key(),
        candidate.move().move());
  }

  /** Try every move that fits before every call, and all that those runs call for. */
  public void search() {
    firstMoves.planAll();
    run();
  }

  /** Try one move before every call that looks its entry up. */
  public void searchWith(Schedule.Action move) {
    firstMoves.planBeforeEveryCall(move);
    run();
  }

  private void run() {
    Options options = context.options();
    if (map.planned > 0) {
      Duration least = Estimate.least(map.planned, context.runner().cleanRunTime(), options);
      context.progress().estimate(Estimate.atStart(map.planned, least, options), least);
    }
    long start = System.nanoTime();
    int most = context.tried().goesByLine() ? 1 : options.failFast() ? options.jobs() : WAVE;
    for (int size = Math.min(most, FIRST_WAVE); ; size = Math.min(most, 2 * size)) {
      List<Candidate> wave = wave(size);
      if (wave.isEmpty()) {
        return;
      }
      boolean goOn = run(wave);
      if (context.failedFast()) {
        return;
      }
      if (!goOn) {
        if (context.runner().failure() == null) {
          context.remarks().reason(unfinished(Duration.ofNanos(System.nanoTime() - start)));
        }
        return;
      }
    }
  }

  /** Take some schedules of one tier, since what a tier finds spares much of the next. */
  private List<Candidate> wave(int size) {
    List<Candidate> wave = new ArrayList<>();
    while (wave.size() < size) {
      Candidate next = frontier.peek().orElse(null);
      if (next == null || (!wave.isEmpty() && tier(next) != tier(wave.get(0)))) {
        break;
      }
      if (isForLater(next)) {
        context.tried().putOff();
        frontier.drop();
      } else {
        wave.add(frontier.take());
      }
    }
    return wave;
  }

  private boolean isForLater(Candidate candidate) {
    Tried tried = context.tried();
    return tried.wantsOnlySwaps()
        && (candidate.tier() != Candidate.Tier.SWAP
            || context.trust().trusts(candidate.move().entry())
            || !tried.addSwap(context.places().of(candidate.call(), candidate.move().entry())));
  }

  private boolean run(List<Candidate> wave) {
    List<RunResult> results =
        context.runner().runAll(wave.stream().map(Candidate::schedule).toList());
    boolean goOn = results.size() == wave.size();
    Iterator<Candidate> sources = wave.iterator();
    for (RunResult run : results) {
      Candidate source = sources.next();
      while (!source.schedule().equals(run.schedule())) {
        source = sources.next();
      }
      read(run, source);
      goOn &= context.report(map.ran, map.planned);
    }
    return goOn;
  }

  private void read(RunResult first, Candidate source) {
    RunResult run = first;
    if (!wasTried(run, source) && !context.runner().outOfTime()) {
      context.collector().remark(first);
      run = context.runner().fire(first.schedule(), Plan.Purpose.ATTACK);
    }
    run = context.runner().withFixedNamesKnown(run, context.baseline().clean());
    List<Finding> findings = context.collector().enter(run);
    firstMoves.ran(source.first(), findings);
    if (wasTried(run, source)) {
      map.ran(source.first(), findings);
    } else if (run.gaps().isEmpty()) {
      context
          .remarks()
          .reason(
              SearchContext.unfired(run)
                  + " The target does not make the same calls on every run: make it"
                  + " deterministic.");
    }
    timedOut += run.ending().status() == Ending.Status.TIMED_OUT ? 1 : 0;
    if (run.allFired()) {
      frontier.extend(run, findings);
    }
  }

  /**
   * Past the move that was changed, the target may take another way. And earlier moves may have
   * left an entry in no state for the next, which an attacker could not help either.
   */
  private static boolean wasTried(RunResult run, Candidate source) {
    return run.fired().size() > source.changed()
        || (source.changed() > 0
            && run.fired().size() == source.changed()
            && run.trace().stream().anyMatch(call -> call.key().equals(source.move().before())));
  }

  private String unfinished(Duration spent) {
    return "The budget ended after "
        + map.ran
        + " of at least "
        + map.planned
        + " schedules. "
        + Estimate.inAll(
            map.ran,
            map.planned,
            map.ran == 0 ? context.runner().cleanRunTime() : spent.dividedBy(map.ran),
            context.options())
        + (timedOut == 0
            ? (context.runner().cutShort()
                ? "A run did not end; if the target waits for ever under attack, a"
                    + " lower --timeout may do. "
                : "")
            : Text.count(timedOut, "run")
                + " waited out the time-out, so a lower --timeout may do. ")
        + "Raise --budget, add --jobs, split the search with --shard, or"
        + " use a smaller fixture.";
  }
}
