package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Names;
import java.util.List;

/**
 * When the target resolves a link, give it one that stays inside, through a directory that {@link
 * Fallbacks} can then swap. A deeper entry has such a directory on its way already, unless that is
 * held.
 */
final class InsideLink implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    Fired link = lead.lastIf(Moves.SYMLINK);
    if (link == null
        || lead.fired().size() > 1
        || lead.isSettled()
        || lead.links().isEmpty()
        || lead.attacker().move(Moves.TOGGLE).isEmpty()
        || lead.attacker().options.depth() == 1) {
      return List.of();
    }
    EntryName entry = link.action().entry();
    boolean fits =
        entry.isInside()
            && !Names.varies(entry)
            && !lead.run().territories().trusts(entry.parent().resolve(Recipe.WAY))
            && Lead.isLikeTheEntry(link)
            && Recipe.parse(link.action().variant()).form() == Recipe.Form.PLAIN;
    return fits
            && lead.callsFrom(link.call()).stream()
                .anyMatch(
                    call ->
                        LinkForms.reads(call, entry)
                            && (entry.parent().isTop() || call.step(entry.parent()) == null))
        ? List.of(
            new Schedule(
                List.of(
                    new Schedule.Action(
                        Moves.TOGGLE, Moves.INSIDE_LINK, entry, link.action().before())),
                lead.run().schedule().additions()))
        : List.of();
  }
}
