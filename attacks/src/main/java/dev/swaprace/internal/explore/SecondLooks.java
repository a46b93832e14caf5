package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.State;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import java.util.Deque;
import java.util.Optional;
import java.util.stream.Stream;

/** Give the answers that make two looks at one entry disagree, or agree on a decoy. */
final class SecondLooks {
  private SecondLooks() {}

  /** Undo the entry's latest move, or all of them. */
  static Stream<Schedule> real(Situation at) {
    Step step = at.step();
    Deque<Fired> standing = at.run().memory().standing(at.entry());
    // After harm, a further one can hide only behind a call that shows the target the move.
    if (standing.isEmpty()
        || !step.inReach()
        || (at.run().isSettled() && !at.call().request().checks() && !at.call().failed())) {
      return Stream.of();
    }
    Fired move = standing.element();
    State state = State.of(move);
    // With no check of the content, there is nobody to fool with the real file.
    if (state instanceof State.Change
        && at.context().tried().goesByLine()
        && !at.context().judge().checksContent(move, at.run().result())) {
      return Stream.of();
    }
    Optional<Kind> placed = at.context().moveOf(move.action()).restorableAs();
    boolean restorable =
        placed.isPresent() || (state instanceof State.Toggle && state != State.Toggle.FILLED);
    if (!restorable
        || !(step.isAttackers()
            || step.kind() == Kind.MISSING
            || (state instanceof State.Other && placed.equals(Optional.of(step.kind()))))) {
      return Stream.of();
    }
    Schedule.Action restore = State.Plain.RESTORE.on(at.entry(), at.call().key());
    return Stream.concat(
        Stream.iterate(at.set(State.Plain.RESTORE), schedule -> schedule.then(restore))
            .limit(standing.size()),
        lookAlike(at, move).map(at::set));
  }

  /**
   * Where there was nothing to put back, a check may want a harmless thing like the one that is
   * held.
   */
  private static Stream<State> lookAlike(Situation at, Fired move) {
    if (move.was() != Kind.MISSING
        || !at.step().isAttackersLink()
        || !at.call().request().checks()
        || at.isShared()
        || at.run().isSettled()) {
      return Stream.of();
    }
    return at.run().memory().held(at.entry()).stream()
        .filter(open -> open.move().equals(move))
        .map(open -> open.call().subject())
        .map(
            held ->
                held.kind() == Kind.FILE && held.name().equals(at.entry())
                    ? State.Toggle.FILE
                    : State.Toggle.DIRECTORY);
  }

  /**
   * Lead a call to the decoy that the target has seen under that name, by whichever way it takes.
   */
  static Stream<Schedule> sameDecoy(Situation at) {
    return at.step().inReach()
            && at.step().role() != Role.CLIMBED
            && !at.call().escaped()
            && !at.step().isAttackersLink()
            && at.run().memory().knowsDecoy(at.call().subject().name())
        ? Stream.of(at.set(State.Plain.SAME_LINK))
        : Stream.of();
  }

  static Stream<Schedule> otherThanChecked(Situation at) {
    Step step = at.step();
    if (!step.inReach() || at.run().isSettled()) {
      return Stream.of();
    }
    boolean uses = !at.call().request().checks() && !at.context().places().isIdle(at.call());
    // A check that found nothing has nothing to compare, so the use may be unguarded.
    boolean misled = wasMisled(at);
    // A link passes a check of the owner that follows it, and can then give way to a squat.
    return at.context().moves().stream()
        .filter(
            move ->
                step.isAttackersLink()
                    ? move.name().equals(Moves.SQUAT)
                    : move.name().equals(Moves.SYMLINK) && uses && misled)
        .flatMap(move -> at.context().openings().firstBefore(at.call(), step, move).stream())
        .map(at.run().schedule()::then);
  }

  /** Send a target down another branch while it remembers a decoy, or an answer that was false. */
  static Stream<Schedule> otherBranch(Situation at) {
    Memory memory = at.run().memory();
    if (at.run().isSettled() || !at.isLeafInReach()) {
      return Stream.of();
    }
    // The attacker can hide its own squat from a check, and bring the very same one back.
    if (at.isShared()) {
      return at.call().request().checks()
              && at.step().isAttackers()
              && !memory.held(at.entry()).isEmpty()
          ? Stream.of(at.set(State.Toggle.MISSING))
          : Stream.of();
    }
    return memory.knowsDecoy(at.entry()) || wasMisled(at) ? Branches.otherKind(at) : Stream.of();
  }

  private static boolean wasMisled(Situation at) {
    return at.run().memory().latest(at.entry()).stream()
        .anyMatch(
            seen ->
                seen.call().request().checks() && State.of(seen.move()) instanceof State.Toggle);
  }
}
