package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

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
}
