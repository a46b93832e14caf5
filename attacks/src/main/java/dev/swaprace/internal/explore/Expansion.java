package dev.swaprace.internal.explore;

import dev.swaprace.internal.judge.RootPaths;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Role;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Ask the table about each new situation of a run, and list the schedules that it gives. */
final class Expansion {
  /** What follows a swap of a root whose path the target trusts, which can give only warnings. */
  private static final Set<Answer> AFTER_TRUSTED = Set.of(Answer.OTHER_DECOY, Answer.REAL_AGAIN);

  /** Past this many calls, merely to go through a run can outlast the budget. */
  private static final int LONG_RUN = 5000;

  private final SearchContext context;
  private final Set<Answer> answers;
  private final Novelty novelty;

  Expansion(SearchContext context, Set<Answer> answers) {
    this.context = context;
    this.answers = answers;
    novelty = new Novelty(context.places(), context.tried());
  }

  List<Candidate> of(RunSoFar run) {
    List<Fired> fired = run.result().fired();
    RootPaths trust = context.trust();
    if (!run.result().gaps().isEmpty()
        || fired.stream()
            .anyMatch(move -> move.call() < trust.countsFrom(move.action().entry(), run.trace()))) {
      return List.of();
    }
    if (canOnlyWarnAgain(run)) {
      return List.of();
    }
    boolean trusted = isAfterTrusted(run);
    List<Answer> rows =
        Stream.of(Answer.values())
            .filter(row -> answers.contains(row) && (!trusted || AFTER_TRUSTED.contains(row)))
            .toList();
    List<Answer> onRetry = rows.stream().filter(Answer.REAL_AGAIN::equals).toList();
    Retries retries = new Retries(context.places());
    List<Candidate> found = new ArrayList<>();
    while (run.next()) {
      if (run.isClean() ? !found.isEmpty() : run.index() > LONG_RUN) {
        context.runner().requireTime();
      }
      Retries.Turn turn =
          context.tried().goesByLine()
              ? retries.next(run.call(), !run.memory().met().isEmpty())
              : Retries.Turn.ALL;
      if (run.followsEveryMove(run.call()) && turn != Retries.Turn.NONE) {
        askAboutSteps(run, trusted, turn == Retries.Turn.ALL ? rows : onRetry, found);
        askAboutMoves(run, rows, found);
      }
    }
    return found;
  }

  /** One warning about a trusted root, or a name that nobody can guess, is enough for a suite. */
  private boolean canOnlyWarnAgain(RunSoFar run) {
    FailOn failOn = context.options().failOn();
    return context.tried().goesByLine()
        && !run.result().harms().isEmpty()
        && Stream.of(Harm.values())
            .noneMatch(harm -> failOn.covers(harm, Severity.WARNING, Timing.RACE))
        && (isAfterTrusted(run) || context.judge().guessesRandomName(run.result()));
  }

  private boolean isAfterTrusted(RunSoFar run) {
    return run.result().fired().stream()
        .anyMatch(move -> context.trust().trusts(move.action().entry()));
  }

  private void askAboutSteps(
      RunSoFar run, boolean trusted, List<Answer> rows, List<Candidate> found) {
    // A suite keeps a line's first race, so it starts with the swap that needs the least access.
    List<Step> steps = new ArrayList<>(run.call().steps());
    if (context.tried().goesByLine()) {
      Collections.reverse(steps);
    }
    for (Step step : steps) {
      if (isOpenToAMove(run, step, trusted) && mayShowMore(run, step.entry())) {
        Situation at = run.at(step.entry(), step);
        boolean serves = servesAUse(at);
        // A move that lasts beyond a bystander's call can as well come before the next one.
        if ((serves || run.isClean()) && !run.call().isBystanders()) {
          ask(Answer.When.FIRST_MET, at, rows, found);
          if (run.isClean() && context.places().endsALoop(run.call())) {
            ask(Answer.When.LAST_ROUND, at, rows, found);
          }
        }
        // Where nothing has objected to a link, no later look needs to be fooled.
        if (serves && !run.memory().latest(step.entry()).isEmpty() && !run.goesAsUsual()) {
          ask(Answer.When.SEEN_BEFORE, at, rows, found);
        }
      }
    }
  }

  private void askAboutMoves(RunSoFar run, List<Answer> rows, List<Candidate> found) {
    for (EntryName entry : run.memory().met().keySet()) {
      if (mayShowMore(run, entry)) {
        Situation at = run.at(entry, null);
        boolean serves = servesAUse(at);
        boolean single = run.schedule().size() == 1;
        if (serves || (single && at.met().call() == run.index())) {
          ask(Answer.When.MOVE_MET, at, rows, found);
        }
        if (Variations.readsTheLink(at) && (serves || (single && at.met().role() == Role.LEAF))) {
          ask(Answer.When.LINK_READ, at, rows, found);
        }
      }
    }
  }

  /**
   * In a suite, another cause can hide behind one only in a decoy that the target holds open: one
   * that it has spared so far, or a directory that it works in.
   */
  private boolean mayShowMore(RunSoFar run, EntryName entry) {
    return !context.tried().goesByLine()
        || !run.hasCause()
        || run.memory().held(entry).stream()
            .map(Memory.Sighting::call)
            .anyMatch(open -> run.backsOff(open) || run.isUsedWhileHeld(open));
  }

  /**
   * Say whether a use is in sight. In a suite, a look that leads to none gets only its first
   * answers, and more once one of those has led to a use.
   */
  private boolean servesAUse(Situation at) {
    int from = servesFrom(at);
    return !context.tried().goesByLine()
        || from < 0
        || (at.call().request().uses() && !context.places().isIdle(at.call()))
        || !context.places().usesThrough(at.entry(), from).isEmpty()
        || holdsItsDecoy(at)
        || guardsAFallback(at);
  }

  /** A line that only a link has led to, and that looks for it, may keep a use out of sight. */
  private boolean guardsAFallback(Situation at) {
    Call look = at.call();
    Step last = look.subject().last();
    return look.request().looksForLink()
        && last != null
        && last.isAttackersLink()
        && !context.places().hasCallers(look);
  }

  /** An open that follows no link at the entry can still have got a decoy, by a link above it. */
  private static boolean holdsItsDecoy(Situation at) {
    return at.run().memory().held(at.entry()).stream()
        .map(Memory.Sighting::call)
        .anyMatch(open -> open.subject().name().equals(at.entry()) && at.run().backsOff(open));
  }

  private boolean isOpenToAMove(RunSoFar run, Step step, boolean trusted) {
    if (run.isClean()) {
      return true;
    }
    EntryName entry = step.entry();
    List<Fired> fired = run.result().fired();
    Fired last = fired.get(fired.size() - 1);
    // A move there would hide the one that was just made.
    boolean hides = Math.max(0, last.call()) == run.index() && entry.holds(last.action().entry());
    // Far from every move, a call that is only made more often is a matter of timing.
    return !hides
        && (trusted || !context.trust().trusts(entry))
        && (run.memory().isNearAMove(entry) || context.places().isNewCode(run.call()));
  }

  private void ask(Answer.When when, Situation at, List<Answer> rows, List<Candidate> found) {
    RunSoFar run = at.run();
    int moves = run.result().fired().size();
    Novelty.Room room = isAfterTrusted(run) ? Novelty.Room.WARNINGS : MoveLimits.room(when, moves);
    if (!novelty.isNew(when, at, room)) {
      return;
    }
    int servesFrom = servesFrom(at);
    for (Answer row : rows) {
      for (Schedule schedule : row.when == when ? row.in(at).toList() : List.<Schedule>of()) {
        int changed = when.varies() ? run.result().fired().indexOf(at.met()) : moves;
        Candidate candidate =
            new Candidate(schedule, changed, row, at.call(), run.index(), servesFrom);
        if (!schedule.equals(run.schedule()) && MoveLimits.allow(candidate, context)) {
          found.add(candidate);
        }
      }
    }
  }

  /** A descriptor that the target holds may still come to harm, however late the move is. */
  private int servesFrom(Situation at) {
    return at.run().memory().held(at.entry()).stream()
        .mapToInt(open -> context.places().indexOf(open.call()))
        .reduce(at.run().leftCleanRunAt(), Math::min);
  }
}
