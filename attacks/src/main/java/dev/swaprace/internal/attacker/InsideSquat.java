package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Names;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * When the target went on with a squat, make every move on that entry and inside it, since it is
 * now the attacker's.
 */
final class InsideSquat implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    Fired last = lead.last();
    // A planted move has a twin just before the first lookup.
    if (last == null || last.call() < 0 || (lead.isSettled() && lead.fired().size() > 1)) {
      return List.of();
    }
    EntryName entry = last.action().entry();
    Call met = lead.trace().get(last.call());
    BiPredicate<Call, Step> inside =
        (call, step) -> entry.holds(step.entry()) && !step.entry().equals(entry);
    BiPredicate<Call, Step> itself =
        (call, step) -> step.entry().equals(entry) && !call.equals(met);
    List<Move> squat = lead.attacker().move(Moves.SQUAT).stream().toList();
    List<Move> moves =
        lead.attacker().moves.stream()
            .filter(
                move ->
                    lead.fired().size() == 1
                        ? move.changesEntry()
                        : Set.of(Moves.SYMLINK, Moves.SQUAT).contains(move.name()))
            .toList();
    List<Schedule> schedules = new ArrayList<>();
    if (lead.lastIf(Moves.SQUAT) != null) {
      schedules.addAll(
          lead.thenAny(last.call(), moves, lead.fired().size() == 1 ? inside.or(itself) : inside));
      schedules.addAll(beforeItIsClosed(lead, entry));
      // A marker in a squatted directory may vouch for what lies beside it.
      Schedule.Action first = lead.fired().get(0).action();
      if (first.move().equals(Moves.SQUAT) && lead.fired().size() == 2) {
        schedules.addAll(
            lead.thenAny(
                last.call(),
                moves,
                (call, step) ->
                    step.kind() == Kind.MISSING
                        && !call.request().creates()
                        && first.entry().holds(step.entry())
                        && !step.entry().holds(entry)
                        && !entry.holds(step.entry())));
      }
    } else if (lead.lastIf(Moves.RESTORE) != null
        && lead.fired().get(0).action().move().equals(Moves.SQUAT)
        && lead.movesOn(entry) == 2) {
      // The name was free for a check. The target may still hold the directory, or open it now.
      schedules.addAll(lead.thenAny(last.call(), moves, inside.or(itself)));
    } else if (lead.lastIf(Moves.SYMLINK) != null
        && lead.fired().size() == 1
        && !lead.isSettled()) {
      // A link takes a name too, and passes a check of the owner that follows it.
      schedules.addAll(
          lead.thenAny(last.call(), squat, itself.and((call, step) -> step.isAttackersLink())));
    }
    if (lead.fired().size() <= Lead.MAX_MOVES_BEFORE_ANOTHER) {
      return schedules;
    }
    lead.attacker().skip(schedules.size(), Lead.TOO_MANY);
    return List.of();
  }

  /** What is in a directory when the target takes it over stays there. */
  private static List<Schedule> beforeItIsClosed(Lead lead, EntryName directory) {
    Call opened =
        lead.callsFrom(lead.sinceLastMove()).stream()
            .filter(call -> call.operation() == Operation.OPEN && !call.failed())
            .filter(call -> call.subject().name().equals(directory))
            .findFirst()
            .orElse(null);
    if (opened == null) {
      return List.of();
    }
    Map<EntryName, Step> closed = new LinkedHashMap<>();
    lead.callsFrom(lead.sinceLastMove()).stream()
        .flatMap(call -> call.steps().stream())
        .filter(step -> step.entry().isInside() && step.entry().parent().equals(directory))
        .forEach(step -> closed.putIfAbsent(step.entry(), step));
    return closed.values().stream()
        .filter(
            step ->
                !step.inReach()
                    && step.kind() == Kind.MISSING
                    && !Names.varies(step.entry())
                    && !lead.run().territories().trusts(step.entry()))
        .flatMap(
            step ->
                Stream.of(Moves.SYMLINK, Moves.SQUAT)
                    .flatMap(name -> lead.attacker().move(name).stream())
                    .flatMap(
                        move ->
                            lead
                                .attacker()
                                .openings
                                .actions(
                                    move, step.entry(), opened.key(), step.role(), Kind.MISSING)
                                .stream()))
        .map(lead.schedule()::then)
        .toList();
  }
}
