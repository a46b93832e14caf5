package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import java.util.List;

/**
 * Hold a schedule that waits for its turn.
 *
 * @param changed the index of the move by which it differs from the run that it came from
 * @param call the call of that run that it gives another answer
 * @param index where that call stood in that run
 * @param servesFrom the index of the first call of the clean run whose harm it may show; or -1 if
 *     it is about code that the clean run lacks
 */
record Candidate(
    Schedule schedule, int changed, Answer answer, Call call, int index, int servesFrom) {
  /** Sort the work by how soon it is due. */
  enum Tier {
    /** A link just before a call that opens or changes a file. */
    SWAP,
    PLANTED,
    /** Any other single attack, and its first restore. */
    SHALLOW,
    /** Those that need another branch, or more moves. */
    DEEP
  }

  Schedule.Action move() {
    return schedule.actions().get(changed);
  }

  Schedule.Action first() {
    return schedule.actions().get(0);
  }

  Tier tier() {
    List<State> states = schedule.actions().stream().map(State::of).toList();
    State first = states.get(0);
    if (states.size() > 2
        || first instanceof State.Toggle
        || (states.size() == 2
            && states.get(1) != State.Plain.RESTORE
            && !(first instanceof State.Squat)
            && first != State.Plain.EXDEV)) {
      return Tier.DEEP;
    }
    if (answer == Answer.PLANTED) {
      return Tier.PLANTED;
    }
    return states.size() == 1 && answer == Answer.MOVE && first.isLink() && !call.request().checks()
        ? Tier.SWAP
        : Tier.SHALLOW;
  }
}
