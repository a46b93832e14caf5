package dev.swaprace.internal.search;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Describe one harm of one run as a finding. */
record FindingDescriber(Map<String, Move> moves) {
  Move moveOf(Schedule.Action action) {
    return Moves.named(moves, action.move());
  }

  /**
   * Describe a harm.
   *
   * @param worksPlanted whether its moves are known to do the same before the start
   */
  Finding describe(
      HarmDone done, RunResult run, String cause, Severity severity, boolean worksPlanted) {
    HarmKind kind = done.kind();
    List<Schedule.Action> actions = run.fired().stream().map(Fired::action).toList();
    Schedule schedule = new Schedule(actions, run.schedule().additions());
    Timing timing =
        worksPlanted || actions.stream().allMatch(action -> action.before() == null)
            ? Timing.PLANTED
            : Timing.RACE;
    boolean throughLeaf =
        done.call() >= 0
            && run.trace().get(done.call()).subject().kind() != Kind.DIRECTORY
            && actions.stream().anyMatch(action -> action.entry().equals(done.entry()));
    return new Finding(
        Finding.id(cause, severity),
        cause,
        kind.harm(),
        severity,
        timing,
        null,
        kind.title(),
        kind.cwe(timing),
        1,
        done.site(),
        needs(actions, done),
        kind.fix(run.language(), throughLeaf),
        caveats(kind, actions, run.territories()),
        new Example(
            rank(done, run, schedule),
            schedule,
            Timeline.of(done, run, this::moveOf),
            run.treeBefore(),
            run.treeAfter()),
        null);
  }

  /**
   * Rank a run as an example: the fewest moves, the least reach, the plainest decoy, and the harm
   * soonest after the move.
   */
  private String rank(HarmDone done, RunResult run, Schedule schedule) {
    Fired first = run.fired().isEmpty() ? null : run.fired().get(0);
    EntryName entry = first == null ? EntryName.ELSEWHERE : first.action().entry();
    int at = first == null ? 0 : Math.max(0, first.call());
    return digits(schedule.actions().size())
        + digits(schedule.additions().size())
        + (entry.isAncestor() ? 2 : entry.isTop() ? 1 : 0)
        + (first == null || moveOf(first.action()).isPlainest(first.action().variant()) ? 0 : 1)
        + digits(Math.max(0, done.call() - at))
        + digits(at)
        + Text.digest(6, schedule.label());
  }

  private static String digits(int number) {
    return Integer.toString(1_000_000 + number).substring(1);
  }

  private List<String> caveats(
      HarmKind kind, List<Schedule.Action> actions, Territories territories) {
    Set<String> caveats = new LinkedHashSet<>(kind.caveats());
    for (Schedule.Action action : actions) {
      if (territories.of(action.entry()).reach() == Reach.STICKY) {
        caveats.add(HarmKind.OWNERS);
        if (moveOf(action).restorableAs().equals(Optional.of(Kind.LINK))) {
          caveats.add(
              "Where fs.protected_symlinks is set, another user's link in a sticky directory is not"
                  + " followed; the name can still be squatted.");
        }
      }
    }
    return List.copyOf(caveats);
  }

  private String needs(List<Schedule.Action> actions, HarmDone done) {
    Set<String> directories = new LinkedHashSet<>();
    Set<String> others = new LinkedHashSet<>();
    for (Schedule.Action action : actions) {
      moveOf(action)
          .needs(action.variant())
          .ifPresentOrElse(others::add, () -> directories.add(action.entry().directory()));
    }
    List<String> parts = new ArrayList<>(others);
    if (!directories.isEmpty()) {
      parts.add(0, "write access to " + String.join(" and ", directories));
    }
    return parts.isEmpty()
        ? "no move: the clean run does it in "
            + Objects.requireNonNullElse(done.entry(), EntryName.ROOT).top().inFull()
        : String.join(", and ", parts);
  }
}
