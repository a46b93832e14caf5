package dev.swaprace.internal.finding;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.judge.Ruling;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Timing;
import dev.swaprace.spi.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Pick the few lines of a run that show a harm: the guard, the moves, the use and the harm. */
final class Timeline {
  private static final String FAILED = "gave: ";

  private Timeline() {}

  static List<Example.Event> of(
      HarmDone done, RunResult run, Ruling ruling, Function<Schedule.Action, Move> moveOf) {
    List<Call> trace = run.trace();
    Map<Integer, Example.Part> shown = new TreeMap<>();
    for (Fired fired : run.fired()) {
      EntryName entry = fired.action().entry();
      IntStream.range(Math.max(0, fired.call()), trace.size())
          .filter(index -> fired.call() >= 0 || trace.get(index).step(entry) != null)
          .findFirst()
          .ifPresent(
              next ->
                  shown.put(
                      next,
                      (isNoUse(trace.get(next), fired) || checksAfterwards(done, fired))
                              && next != done.call()
                          ? Example.Part.STEP
                          : Example.Part.USE));
      // A window opens with the call on which the target relies.
      if (ruling.guardCall() < 0 && ruling.timing() == Timing.RACE) {
        IntStream.range(0, Math.max(0, fired.call()))
            .filter(index -> trace.get(index).subject().name().equals(entry))
            .max()
            .ifPresent(earlier -> shown.putIfAbsent(earlier, Example.Part.STEP));
      }
    }
    if (ruling.guardCall() >= 0) {
      shown.put(ruling.guardCall(), Example.Part.CHECK);
    }
    if (done.call() >= 0) {
      // The call that did the harm is also the use, where the move came just before it.
      shown.put(
          done.call(),
          shown.get(done.call()) == Example.Part.USE ? Example.Part.USE : Example.Part.HARM);
    }
    List<Example.Event> events = new ArrayList<>();
    Deque<Fired> moves = new ArrayDeque<>(run.fired());
    shown.forEach(
        (index, part) -> {
          while (!moves.isEmpty() && moves.peek().call() <= index) {
            events.add(event(moves.remove().action(), moveOf));
          }
          Call call = trace.get(index);
          boolean failed = !call.result().isEmpty() && !call.result().equals("ok");
          events.add(
              new Example.Event(
                  part,
                  call.verb(),
                  call.names(),
                  call.site(),
                  index == done.call() ? done.effect() : failed ? FAILED + call.result() : ""));
        });
    moves.forEach(fired -> events.add(event(fired.action(), moveOf)));
    if (done.call() < 0) {
      events.add(
          new Example.Event(
              Example.Part.HARM,
              done.kind().harm() == Harm.ASSERTION ? "assert" : "then",
              "",
              done.site(),
              done.effect()));
    }
    return events;
  }

  /** A call that fails on a link, or takes it away, has not followed it. */
  private static boolean isNoUse(Call call, Fired move) {
    return call.request().checks()
        || (State.of(move).isLink() && !call.escaped() && !call.request().passesOn());
  }

  /** Say whether a move puts a changed file back for a check that comes after its use. */
  static boolean checksAfterwards(HarmDone done, Fired move) {
    return done.kind().harm() == Harm.TAMPER
        && move.action().move().equals(Moves.RESTORE)
        && move.call() > done.call();
  }

  private static Example.Event event(
      Schedule.Action action, Function<Schedule.Action, Move> moveOf) {
    Move.Wording words =
        moveOf
            .apply(action)
            .describe(
                action.variant(),
                action.entry().heading(),
                Territories.showDecoy(action.entry()),
                action.before() == null);
    return new Example.Event(
        Example.Part.MOVE, words.verb(), words.subject(), null, words.detail());
  }

  /** Give the harm of a timeline in words. */
  static String effect(List<Example.Event> timeline) {
    return timeline.stream()
        .filter(event -> event.part() != Example.Part.MOVE && !event.effect().startsWith(FAILED))
        .map(Example.Event::effect)
        .collect(joining());
  }
}
