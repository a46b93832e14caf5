package dev.swaprace.internal.attacker;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Move;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Hold one run that follow-ups start from.
 *
 * @param settled its harms that there is no need to look behind
 */
public record Lead(
    Attacker attacker, RunResult run, Set<Harm> settled, Function<Schedule.Action, Move> moveOf) {
  /** The most moves on one entry in a run: swap, restore, swap, restore, swap. */
  static final int MAX_MOVES_ON_ENTRY = 5;

  /** The most moves after which one on a further call is still tried. */
  static final int MAX_MOVES_BEFORE_ANOTHER = 2;

  static final String TOO_MANY = "a further move after three others, or after two links";

  List<Call> trace() {
    return run.trace();
  }

  List<Fired> fired() {
    return run.fired();
  }

  boolean isSettled() {
    return !settled.isEmpty();
  }

  @Nullable Fired last() {
    return fired().isEmpty() ? null : fired().get(fired().size() - 1);
  }

  /** Give the latest move, if it is of this name. */
  @Nullable Fired lastIf(String move) {
    Fired last = last();
    return last != null && last.action().move().equals(move) ? last : null;
  }

  /** Give the index of the first call that all the moves came before. */
  int sinceLastMove() {
    return Math.max(0, fired().stream().mapToInt(Fired::call).max().orElse(0));
  }

  List<Call> callsFrom(int index) {
    return trace().subList(Math.min(Math.max(0, index), trace().size()), trace().size());
  }

  long movesOn(EntryName entry) {
    return fired().stream().filter(move -> move.action().entry().equals(entry)).count();
  }

  /** List the swaps whose link and decoy a follow-up can vary. */
  List<Fired> links() {
    return fired().stream()
        .filter(
            move ->
                move.action().move().equals(Moves.SYMLINK)
                    && !move.decoy().isEmpty()
                    && !move.action().variant().isEmpty())
        .toList();
  }

  @Nullable Fired latestLink(EntryName entry) {
    return links().stream()
        .filter(link -> link.action().entry().equals(entry))
        .reduce((earlier, later) -> later)
        .orElse(null);
  }

  /** Say whether a link's decoy starts from a copy of the entry, or there was nothing to copy. */
  static boolean isLikeTheEntry(Fired link) {
    return link.was() == Kind.MISSING
        || !Set.of(Decoy.FILE, Decoy.EMPTY, Decoy.DANGLING)
            .contains(Recipe.parse(link.action().variant()).base());
  }

  /** Say whether any harm, counted or not, is blamed on the call at an index. */
  boolean didHarm(int index) {
    return run.harms().stream().anyMatch(done -> done.call() == index);
  }

  /** Say whether a call in this range opened or entered a decoy, and did no harm to it. */
  boolean holdsDecoy(int from, int to) {
    return IntStream.range(Math.max(0, from), Math.min(to, trace().size()))
        .anyMatch(
            index -> {
              Call call = trace().get(index);
              return (call.operation() == Operation.OPEN || call.operation() == Operation.CHDIR)
                  && call.escaped()
                  && !call.failed()
                  && !didHarm(index);
            });
  }

  /**
   * Say whether it opened a decoy that is a file, and then backed off, which takes no call that is
   * seen.
   */
  boolean holdsFile() {
    return IntStream.range(0, trace().size())
        .anyMatch(
            index ->
                trace().get(index).subject().kind() == Kind.FILE && holdsDecoy(index, index + 1));
  }

  boolean behavedAsClean() {
    return Behaviour.of(run).calls() == attacker.cleanBehaviour.calls();
  }

  Schedule schedule() {
    return new Schedule(fired().stream().map(Fired::action).toList(), run.schedule().additions());
  }

  /** Give the schedule with another variant of one move. */
  Schedule with(Fired move, String variant) {
    List<Schedule.Action> actions = new ArrayList<>(schedule().actions());
    actions.set(
        fired().indexOf(move),
        new Schedule.Action(
            move.action().move(), variant, move.action().entry(), move.action().before()));
    return new Schedule(actions, run.schedule().additions());
  }

  /**
   * Add one move before each of some calls in turn. There can be very many, so each is spelled out
   * only when it is asked for.
   */
  List<Schedule> thenBeforeEach(String move, String variant, EntryName entry, List<Call> calls) {
    Schedule first = schedule();
    return new Extensions(
        first,
        new Schedule.Action(move, variant, entry, null),
        calls.stream().map(Call::key).toList());
  }

  private static final class Extensions extends AbstractList<Schedule> {
    private final Schedule first;
    private final Schedule.Action move;
    private final List<CallKey> calls;

    Extensions(Schedule first, Schedule.Action move, List<CallKey> calls) {
      this.first = first;
      this.move = move;
      this.calls = calls;
    }

    @Override
    public Schedule get(int index) {
      return first.then(move.before(calls.get(index)));
    }

    @Override
    public int size() {
      return calls.size();
    }
  }

  /** Add each of these moves on each wanted entry before each call from an index on. */
  List<Schedule> thenAny(int from, List<Move> moves, BiPredicate<Call, Step> wanted) {
    Schedule first = schedule();

    List<Schedule> schedules = new ArrayList<>();
    for (int index = from; index < trace().size(); index++) {
      Call call = trace().get(index);
      for (Step step : repeatsForEver(call) ? List.<Step>of() : call.steps()) {
        if (!attacker.trusted.test(step.entry()) && wanted.test(call, step)) {
          moves.forEach(
              move ->
                  attacker
                      .openings
                      .firstBefore(call, step, move)
                      .forEach(action -> schedules.add(first.then(action))));
        }
      }
    }
    return schedules;
  }

  /** A run that never ends has no last try, and its first few stand for the rest. */
  boolean repeatsForEver(Call call) {
    return call.key().occurrence() > 3
        && (run.ending().status() == Ending.Status.TIMED_OUT
            || trace().size() >= RunResult.MAX_CALLS);
  }
}
