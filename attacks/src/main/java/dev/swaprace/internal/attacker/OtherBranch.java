package dev.swaprace.internal.attacker;

import static java.util.Objects.requireNonNull;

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
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
      return again(lead, lead.fired().get(0));
    }
    if (attacker.move(Moves.TOGGLE).isEmpty() || attacker.options.depth() == 1) {
      return List.of();
    }
    if (!lead.fired().isEmpty()) {
      boolean linksAlone =
          lead.fired().stream().allMatch(move -> move.action().move().equals(Moves.SYMLINK));
      List<Schedule> further = linksAlone ? afterStat(lead) : List.of();
      if (lead.fired().size() <= Lead.MAX_MOVES_BEFORE_ANOTHER) {
        return further;
      }
      lead.attacker().skip(further.size(), Lead.TOO_MANY);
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
   * Let the answer hold for that call alone; or give the first use that it led to another answer in
   * turn.
   */
  private static List<Schedule> again(Lead lead, Fired toggle) {
    EntryName entry = toggle.action().entry();
    if (toggle.call() < 0 || !lead.trace().get(toggle.call()).request().checks()) {
      return List.of();
    }
    List<Call> later =
        lead.callsFrom(toggle.call() + 1).stream()
            .filter(
                call ->
                    call.lookups().get(0).name().equals(entry)
                        && call.lookups().get(0).last() != null)
            .toList();
    List<Schedule> schedules = new ArrayList<>();
    if (toggle.action().variant().equals(Words.of(Kind.MISSING)) && !later.isEmpty()) {
      List<Call> next = later.subList(0, 1);
      if (lead.attacker().move(Moves.RESTORE).isPresent()) {
        schedules.addAll(lead.thenBeforeEach(Moves.RESTORE, "", entry, next));
      }
      if (next.get(0).request().checks()) {
        schedules.addAll(
            lead.thenBeforeEach(
                Moves.TOGGLE,
                Words.of(toggle.was() == Kind.FILE ? Kind.DIRECTORY : Kind.FILE),
                entry,
                next));
      }
    }
    later.stream()
        .filter(call -> !call.request().checks() && lead.attacker().isNew(call))
        .findFirst()
        .ifPresent(
            use ->
                answers(use, requireNonNull(use.lookups().get(0).last()))
                    .forEach(
                        kind ->
                            schedules.addAll(
                                lead.thenBeforeEach(
                                    Moves.TOGGLE, Words.of(kind), entry, List.of(use)))));
    return schedules;
  }

  /**
   * A stat has left the target with a decoy's inode, and the open of that name did not get there.
   * Let it find nothing, since its fallback may take another way.
   */
  private static List<Schedule> afterStat(Lead lead) {
    Set<EntryName> seen = new HashSet<>();
    for (int index = 0; index < lead.trace().size() && !lead.isSettled(); index++) {
      Call call = lead.trace().get(index);
      Step leaf = call.subject().last();
      if (call.statsDecoy()) {
        seen.add(call.subject().name());
      } else if (index >= lead.sinceLastMove()
          && call.request().opens()
          && leaf != null
          && leaf.inReach()
          && leaf.kind() != Kind.MISSING
          && seen.contains(leaf.entry())) {
        return lead.thenBeforeEach(
            Moves.TOGGLE, Words.of(Kind.MISSING), leaf.entry(), List.of(call));
      }
    }
    return List.of();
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
