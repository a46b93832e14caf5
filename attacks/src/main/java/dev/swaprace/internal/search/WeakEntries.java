package dev.swaprace.internal.search;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Harm;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Know the entries through which one plain move already does harm. Schedules of many moves on them
 * are countless, and nearly all repeat that harm. The answer depends on no other schedule, so every
 * shard gets the same.
 */
final class WeakEntries {
  private enum Weakness {
    NONE,
    /** The harm may be allowed, accepted or only a warning, so another must not hide behind it. */
    TOLERATED,
    FAILING
  }

  private final SearchContext context;
  private final Map<EntryName, List<Schedule.Action>> plainMoves = new HashMap<>();
  private final Map<Schedule.Action, Weakness> results = new HashMap<>();
  private final Map<EntryName, Weakness> decided = new HashMap<>();

  WeakEntries(SearchContext context) {
    this.context = context;
  }

  /** Learn of a schedule of one move, in whichever shard it runs. */
  void planned(Schedule.Action action) {
    if (action.move().equals(Moves.SYMLINK) || action.move().equals(Moves.SQUAT)) {
      plainMoves.computeIfAbsent(action.entry(), entry -> new ArrayList<>()).add(action);
    }
  }

  void ran(RunResult run, List<Finding> findings) {
    if (run.schedule().actions().size() == 1) {
      results.put(run.schedule().actions().get(0), weakness(run, findings));
    }
  }

  private Weakness weakness(RunResult run, List<Finding> findings) {
    if (findings.stream().anyMatch(context.attacker()::failsForCertain)) {
      return Weakness.FAILING;
    }
    // Reading through links is often allowed, in programs that must still change nothing through
    // them.
    boolean readsCount =
        findings.stream().anyMatch(finding -> finding.harm() == Harm.READ && !finding.isMeant());
    return run.harms().stream()
            .anyMatch(
                done -> done.wasRedirected() && (readsCount || done.kind().harm() != Harm.READ))
        ? Weakness.TOLERATED
        : Weakness.NONE;
  }

  /**
   * Say whether a schedule of several moves can be left out.
   *
   * @param backedOff whether it follows a run in which the target opened a decoy and then thought
   *     better of it
   */
  boolean cover(Schedule schedule, boolean backedOff) {
    return schedule.actions().stream()
        .filter(action -> context.moveOf(action).changesEntry())
        .map(Schedule.Action::entry)
        .anyMatch(
            entry -> isFailingOnItsWay(entry) || (!backedOff && of(entry) == Weakness.TOLERATED));
  }

  private boolean isFailingOnItsWay(EntryName entry) {
    return of(entry) == Weakness.FAILING || (entry.isInside() && isFailingOnItsWay(entry.parent()));
  }

  private Weakness of(EntryName entry) {
    return decided.computeIfAbsent(
        entry,
        unused -> {
          Weakness worst = Weakness.NONE;
          for (Schedule.Action action : plainMoves.getOrDefault(entry, List.of())) {
            if (worst != Weakness.FAILING && !results.containsKey(action)) {
              RunResult run =
                  context.runner().run(Schedule.of(List.of(action)), Plan.Purpose.ATTACK);
              ran(run, context.collector().findingsOf(run));
            }
            worst = Collections.max(List.of(worst, results.getOrDefault(action, worst)));
          }
          return worst;
        });
  }
}
