package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Move;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Put the real entry back before each later call on it, which defeats a second check. */
final class Restores implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    Map<EntryName, Fired> latest = new LinkedHashMap<>();
    lead.fired().stream()
        .filter(move -> lead.moveOf().apply(move.action()).changesEntry())
        .forEach(move -> latest.put(move.action().entry(), move));
    return latest.size() == 1
        ? undo(lead, latest.values().iterator().next())
        : latest.values().stream().flatMap(move -> undo(lead, move).stream()).toList();
  }

  private static List<Schedule> undo(Lead lead, Fired swap) {
    Move restore = lead.attacker().moves.stream().filter(Move::restores).findFirst().orElse(null);
    // A name that was taken away to reach a fallback may be checked once that holds a decoy.
    boolean awaited =
        swap.action().move().equals(Moves.TOGGLE)
            && !swap.equals(lead.last())
            && lead.holdsDecoy(lead.sinceLastMove(), lead.trace().size());
    Kind placed =
        awaited
            ? Moves.toggledTo(swap.action().variant()).orElse(null)
            : lead.moveOf().apply(swap.action()).restorableAs().orElse(null);
    EntryName entry = swap.action().entry();
    // That restore has only uncovered what a toggle made.
    boolean halfway =
        swap.action().move().equals(Moves.RESTORE)
            && lead.fired().size() == 3
            && lead.movesOn(entry) == 3
            && lead.fired().get(0).action().move().equals(Moves.TOGGLE)
            && lead.holdsDecoy(0, swap.call());
    if (halfway) {
      return List.of(lead.schedule().then(swap.action()));
    }
    if (restore == null || placed == null) {
      return List.of();
    }

    // What was read may still mislead the target, so a read settles nothing.
    boolean settled =
        lead.settled().stream().anyMatch(harm -> harm != Harm.READ && harm != Harm.ASSERTION);
    boolean holds = lead.holdsDecoy(0, lead.trace().size());
    // Where other moves came first, the decoy that is like the entry stands for the rest.
    if (lead.fired().size() > 1 && lead.links().contains(swap) && !Lead.isLikeTheEntry(swap)) {
      return List.of();
    }
    boolean again = swap.action().variant().equals(Moves.AGAIN);
    if ((settled && !holds && lead.behavedAsClean()) || (again && !holds)) {
      return List.of();
    }
    boolean takenAway = swap.call() >= 0 && lead.trace().get(swap.call()).publishes();
    Set<String> sites = new HashSet<>();
    Deque<Call> calls = new ArrayDeque<>();
    for (Call call : lead.callsFrom(Math.max(swap.call() + 1, lead.sinceLastMove()))) {
      Step step = call.step(entry);
      boolean displaced =
          step != null
              && (step.isAttackers()
                  || step.kind() == placed
                  || (takenAway && step.kind() == Kind.MISSING));
      takenAway |= displaced && call.publishes();
      if (step == null || !displaced || !step.inReach() || lead.repeatsForEver(call)) {
        continue;
      }
      // After harm, a further one can hide only behind a call that shows the target the move.
      if (!settled || call.request().checks() || call.failed()) {
        if (sites.add(call.site().key() + call.subject().name().equals(entry))) {
          calls.addFirst(call);
        } else if (!settled) {
          calls.addLast(call);
        }
      }
    }
    if (lead.movesOn(entry) >= Lead.MAX_MOVES_ON_ENTRY) {
      lead.attacker()
          .skip(calls.size(), "more than " + Lead.MAX_MOVES_ON_ENTRY + " moves on one entry");
      return List.of();
    }
    return lead.thenBeforeEach(restore.name(), "", entry, List.copyOf(calls));
  }
}
