package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.note.Limit;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import java.util.List;
import java.util.Optional;

/** Say how many moves a schedule may have, and count those that have more. */
final class MoveLimits {
  /** Swap, restore, swap, restore, swap. */
  private static final int MAX_ON_ENTRY = 5;

  private static final int MAX_IN_ALL = 6;

  /** The most moves after which a toggle is still made, and after which a new attack is. */
  private static final int MAX_BEFORE_TOGGLE = 2;

  private static final int MAX_BEFORE_ATTACK = 3;

  private MoveLimits() {}

  /** Say which of a situation's answers can still follow so many moves. */
  static Novelty.Room room(Answer.When when, int moves) {
    if (when != Answer.When.FIRST_MET || moves <= MAX_BEFORE_TOGGLE) {
      return Novelty.Room.ALL;
    }
    return moves <= MAX_BEFORE_ATTACK ? Novelty.Room.ATTACKS : Novelty.Room.NONE;
  }

  static boolean allow(Candidate candidate, SearchContext context) {
    List<Schedule.Action> moves = candidate.schedule().actions();
    State state = State.of(candidate.move());
    boolean needsMore = steers(state) || candidate.answer() == Answer.UNUSUAL_ENTRY;
    // A link that stays inside is there for the swap of the directory that it leads through.
    boolean pastInsideLink =
        state instanceof State.Toggle
            && moves.size() > 1
            && State.of(moves.get(0)) == State.Toggle.INSIDE_LINK;
    if (!context.attacks(state.move())
        || pastInsideLink
        || (context.options().depth() == 1 && (moves.size() > 1 || needsMore))) {
      return false;
    }
    Optional<Limit> limit = passed(candidate, state);
    limit.ifPresent(which -> context.remarks().leftOut(which, 1));
    return limit.isEmpty();
  }

  private static boolean steers(State state) {
    return state instanceof State.Toggle || state == State.Plain.EXDEV;
  }

  private static Optional<Limit> passed(Candidate candidate, State state) {
    Answer.When when = candidate.answer().when;
    List<Schedule.Action> moves = candidate.schedule().actions();
    if (when.varies()) {
      return Optional.empty();
    }
    // A look-alike does the work of a restore.
    if ((steers(state)
            && candidate.answer() != Answer.REAL_AGAIN
            && candidate.changed() > MAX_BEFORE_TOGGLE)
        || (when == Answer.When.FIRST_MET && candidate.changed() > MAX_BEFORE_ATTACK)) {
      return Optional.of(Limit.MOVES);
    }
    long onEntry =
        moves.stream().filter(move -> move.entry().equals(candidate.move().entry())).count();
    return Optional.of(Limit.MOVES_ON_ENTRY)
        .filter(any -> moves.size() > MAX_IN_ALL || onEntry > MAX_ON_ENTRY);
  }
}
