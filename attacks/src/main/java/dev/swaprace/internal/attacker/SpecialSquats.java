package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.stream.Stream;

/**
 * When the target looked at a squatted file and did not go on with it, squat a socket and a FIFO,
 * since it may have wanted that type.
 */
final class SpecialSquats implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    Fired squat = lead.lastIf(Moves.SQUAT);
    if (squat == null || !squat.action().variant().equals("file") || lead.isSettled()) {
      return List.of();
    }
    EntryName entry = squat.action().entry();
    List<Call> since = on(entry, lead.callsFrom(squat.call()));
    List<Call> usual = on(entry, lead.attacker().clean.trace());
    // A name that the target fills with a file or a directory is not one of these.
    boolean plain =
        usual.stream()
            .anyMatch(
                call ->
                    call.request().creates()
                        && call.operation() != Operation.BIND
                        && call.operation() != Operation.MKNOD);
    boolean looked =
        since.stream()
            .anyMatch(call -> call.operation() == Operation.STAT || call.request().opens());
    if (plain || !looked) {
      return List.of();
    }
    return Stream.of(Moves.SOCKET_SQUAT, Moves.FIFO_SQUAT)
        .map(variant -> lead.with(squat, variant))
        .toList();
  }

  private static List<Call> on(EntryName entry, List<Call> calls) {
    return calls.stream().filter(call -> call.subject().name().equals(entry)).toList();
  }

  @Override
  public boolean mustChangeBehaviour() {
    return true;
  }
}
