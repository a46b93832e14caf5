package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.RunResult;
import java.util.List;

/** Know which toggles lead to no other code, so that they are not made again after other moves. */
final class DeadEnds {
  private final Places places;
  private final Tried tried;

  DeadEnds(SearchContext context) {
    places = context.places();
    tried = context.tried();
  }

  void enter(RunResult run) {
    Fired move = run.fired().get(0);
    if (run.fired().size() == 1
        && move.call() >= 0
        && State.of(move) instanceof State.Toggle
        && run.trace().stream().skip(move.call() + 1).noneMatch(places::isNew)) {
      tried.add(toggle(run.trace().get(move.call()), move.action()));
    }
  }

  boolean include(Candidate candidate) {
    // Code that has found nothing may look again, and only then care what is there.
    boolean looksAgain =
        candidate.changed() == 1
            && State.of(candidate.first()) == State.Toggle.MISSING
            && candidate.call().request().checks();
    return candidate.answer() == Answer.OTHER_KIND_AGAIN
        && !looksAgain
        && tried.has(toggle(candidate.call(), candidate.move()));
  }

  private Object toggle(Call before, Schedule.Action move) {
    return List.of(places.of(before, move.entry()), State.of(move));
  }
}
