package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.sandbox.Territories;
import java.util.List;
import java.util.Objects;

/**
 * Make a rename or a link between a territory and another place fail with EXDEV, and then search
 * the calls that are new. In the sandbox all lies on one file system, which hides that code.
 */
final class CrossDevice implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    if (lead.lastIf(Moves.EXDEV) != null) {
      return lead.thenAny(
          lead.sinceLastMove() + 1,
          lead.attacker().moves,
          (call, step) -> lead.attacker().isNew(call));
    }
    boolean toggled = lead.fired().size() == 1 && lead.lastIf(Moves.TOGGLE) != null;
    if (!(lead.fired().isEmpty() || toggled)
        || lead.attacker().move(Moves.EXDEV).isEmpty()
        || lead.attacker().options.depth() == 1) {
      return List.of();
    }
    Territories territories = lead.run().territories();
    return lead.trace().stream()
        .filter(
            call ->
                call.request().passesOn()
                    && (!toggled || lead.attacker().isNew(call))
                    && !call.steps().isEmpty()
                    && !Objects.equals(
                        territories.around(call.lookups().get(0).reached()),
                        territories.around(call.lookups().get(1).reached())))
        .map(
            call ->
                lead.schedule()
                    .then(
                        new Schedule.Action(
                            Moves.EXDEV,
                            "",
                            call.steps().get(call.steps().size() - 1).entry(),
                            call.key())))
        .toList();
  }
}
