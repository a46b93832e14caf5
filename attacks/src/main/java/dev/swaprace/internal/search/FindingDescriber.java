package dev.swaprace.internal.search;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.sandbox.Territory;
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
  private static final int PATH_TRAVERSAL = 22;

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
        worksPlanted
                || actions.stream()
                    .allMatch(
                        action -> action.before() == null || action.move().equals(Moves.EXDEV))
            ? Timing.PLANTED
            : Timing.RACE;
    boolean throughLeaf =
        done.call() >= 0
            && run.trace().get(done.call()).subject().kind() != Kind.DIRECTORY
            && actions.stream().anyMatch(action -> action.entry().equals(done.entry()));
    boolean byInput = actions.isEmpty() && kind.hitsDecoy();
    return new Finding(
        Finding.id(cause, severity),
        cause,
        kind.harm(),
        severity,
        timing,
        null,
        kind.title(),
        byInput ? PATH_TRAVERSAL : kind.cwe(timing),
        1,
        done.site(),
        byInput ? "control of the input" : needs(run.fired(), done),
        byInput ? Fixes.hostileName(run.language()) : kind.fix(run.language(), throughLeaf),
        caveats(kind, run, severity),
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

  private List<String> caveats(HarmKind kind, RunResult run, Severity severity) {
    Set<String> caveats = new LinkedHashSet<>(kind.caveats());
    for (Fired fired : run.fired()) {
      Schedule.Action action = fired.action();
      Territory territory = run.territories().of(action.entry());
      if (territory.reach() == Reach.STICKY && moveOf(action).changesEntry()) {
        if (!territory.hasOtherUser()) {
          caveats.add(HarmKind.OWNERS);
        }
        if (moveOf(action).restorableAs().equals(Optional.of(Kind.LINK))
            && action.entry().isInside()
            && action.entry().parent().isTop()) {
          caveats.add(
              "Where fs.protected_symlinks is set, another user's link in a sticky directory is not"
                  + " followed; the name can still be squatted.");
        }
      }
      if (!fired.guess().isEmpty() && severity == Severity.ERROR) {
        caveats.add(
            "The name "
                + action.entry().leaf()
                + " differs from run to run, but is not shown to be random: it counts up, repeats"
                + " or is too short.");
      }
    }
    return List.copyOf(caveats);
  }

  private String needs(List<Fired> moves, HarmDone done) {
    Set<String> directories = new LinkedHashSet<>();
    Set<String> others = new LinkedHashSet<>();
    for (Fired move : moves) {
      Schedule.Action action = move.action();
      if (!move.guess().isEmpty()) {
        others.add("to guess the name " + action.entry().leaf());
      }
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
