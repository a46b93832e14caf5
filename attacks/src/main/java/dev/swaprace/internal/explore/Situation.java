package dev.swaprace.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hold one call of one run, as seen from one entry.
 *
 * @param run that run, as far as it has come
 * @param lookedUp the call's step on the entry, unless this is about a move that it meets
 */
record Situation(SearchContext context, RunSoFar run, EntryName entry, @Nullable Step lookedUp) {
  Call call() {
    return run.call();
  }

  /** Give the call's step on the entry. Only a call that meets a move may have none. */
  Step step() {
    return requireNonNull(lookedUp);
  }

  /** Give the move on the entry that the call has come upon. */
  Fired met() {
    return requireNonNull(run.memory().met().get(entry));
  }

  /** Say whether the entry is what the call acts on, and the attacker can change it. */
  boolean isLeafInReach() {
    return step().role() == Role.LEAF && step().inReach();
  }

  boolean isShared() {
    return run.result().territories().of(entry).reach() == Reach.STICKY;
  }

  /** Add a move on the entry, just before the call. */
  Schedule set(State state) {
    return run.schedule().then(state.on(entry, call().key()));
  }

  /** Add a move before an earlier call, unless a move of this run comes after that. */
  Stream<Schedule> setBefore(@Nullable Call earlier, EntryName other, State state) {
    return Stream.ofNullable(earlier)
        .filter(run::followsEveryMove)
        .filter(call -> !stopsAbove(call, other))
        .map(call -> run.schedule().then(state.on(other, call.key())));
  }

  /** Nothing can be put in a directory that is not there yet. */
  private static boolean stopsAbove(Call call, EntryName other) {
    return call.steps().stream()
        .anyMatch(
            step ->
                (step.kind() == Kind.MISSING || step.kind() == Kind.FILE)
                    && step.entry().holds(other)
                    && !step.entry().equals(other));
  }

  /** Put another state in the place of the move that the call has come upon. */
  Schedule vary(State state) {
    List<Schedule.Action> actions = new ArrayList<>(run.schedule().actions());
    actions.set(run.result().fired().indexOf(met()), state.inPlaceOf(met().action()));
    return new Schedule(actions, run.schedule().additions());
  }
}
