package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Give each call of the clean run another answer, with no link for it to see. {@link Fallbacks}
 * then attacks the code that this reaches.
 */
final class OtherBranch implements FollowUp {
  @Override
  public List<Schedule> after(Lead lead) {
    Attacker attacker = lead.attacker();
    if (lead.fired().size() == 1 && lead.lastIf(Moves.TOGGLE) != null) {
      return undo(lead, lead.fired().get(0));
    }
    if (!lead.fired().isEmpty()
        || attacker.move(Moves.TOGGLE).isEmpty()
        || attacker.options.depth() == 1) {
      return List.of();
    }
    List<Schedule> schedules = new ArrayList<>();
    for (Call call : lead.trace()) {
      Step step = call.lookups().get(0).last();

      // In a sticky directory a squat does this.
      if (step != null
          && step.role() == Role.LEAF
          && step.inReach()
          && !step.unguessable()
          && lead.run().territories().of(step.entry()).reach() != Reach.STICKY) {
        answers(call, step).stream()
            .forEach(
                kind ->
                    schedules.add(
                        lead.schedule()
                            .then(
                                new Schedule.Action(
                                    Moves.TOGGLE, Words.of(kind), step.entry(), call.key()))));
      }
    }
    return schedules;
  }

  /**
   * Let the answer hold for that call alone, or until the code that it reached makes its first use.
   */
  private static List<Schedule> undo(Lead lead, Fired toggle) {
    EntryName entry = toggle.action().entry();
    if (lead.attacker().move(Moves.RESTORE).isEmpty()
        || toggle.call() < 0
        || !lead.trace().get(toggle.call()).request().checks()) {
      return List.of();
    }
    List<Call> later =
        lead.callsFrom(toggle.call() + 1).stream()
            .filter(call -> call.subject().name().equals(entry) && call.step(entry) != null)
            .toList();
    List<Call> next =
        later.stream()
            .limit(toggle.action().variant().equals(Words.of(Kind.MISSING)) ? 1 : 0)
            .toList();
    Stream<Call> use =
        later.stream()
            .filter(call -> !call.request().checks() && lead.attacker().isNew(call))
            .limit(1);
    List<Schedule> schedules =
        new ArrayList<>(
            lead.thenBeforeEach(
                Moves.RESTORE, "", entry, Stream.concat(next.stream(), use).distinct().toList()));
    Kind other = toggle.was() == Kind.FILE ? Kind.DIRECTORY : Kind.FILE;
    schedules.addAll(
        lead.thenBeforeEach(
            Moves.TOGGLE,
            Words.of(other),
            entry,
            next.stream().filter(call -> call.request().checks()).toList()));
    return schedules;
  }

  private static List<Kind> answers(Call call, Step step) {
    if (call.operation() == Operation.STAT || call.operation() == Operation.ACCESS) {
      return Stream.of(Kind.FILE, Kind.DIRECTORY, Kind.MISSING)
          .filter(kind -> kind != step.kind())
          .toList();
    }
    // Any link makes a call fail that needs a free name.
    if (step.kind() == Kind.MISSING) {
      return call.request().makesName(0)
          ? List.of()
          : List.of(call.request().needsDirectory() ? Kind.DIRECTORY : Kind.FILE);
    }
    return call.request().makesName(0) && !call.request().needsFreeName(0)
        ? List.of()
        : List.of(Kind.MISSING);
  }
}
