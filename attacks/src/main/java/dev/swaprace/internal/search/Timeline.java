package dev.swaprace.internal.search;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Pick the few lines of a run that show a harm: the check, the moves, the use and the harm. */
final class Timeline {
  private static final String FAILED = "gave: ";

  private Timeline() {}

  static List<Example.Event> of(
      HarmDone done, RunResult run, Function<Schedule.Action, Move> moveOf) {
    List<Call> trace = run.trace();
    Map<Integer, Example.Part> shown = new TreeMap<>();
    for (Fired fired : run.fired()) {
      int use = fired.call();
      while (use < trace.size()
          && (use < 0
              || (fired.call() < 0 && trace.get(use).step(fired.action().entry()) == null))) {
        use++;
      }
      if (use < trace.size()) {
        shown.put(
            use,
            (trace.get(use).request().checks() || checksAfterwards(done, fired))
                    && use != done.call()
                ? Example.Part.CHECK
                : Example.Part.USE);
      }
      int check = defeatedBy(fired, trace);
      if (check >= 0) {
        shown.putIfAbsent(check, Example.Part.CHECK);
      }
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

  /** Say whether a move puts a changed file back for a check that comes after its use. */
  static boolean checksAfterwards(HarmDone done, Fired move) {
    return done.kind().harm() == Harm.TAMPER
        && move.action().move().equals(Moves.RESTORE)
        && move.call() > done.call();
  }

  /** Find the check that a run's first move in mid-run defeated. */
  static @Nullable Call check(RunResult run) {
    return run.fired().stream()
        .filter(move -> move.call() >= 0)
        .mapToInt(move -> defeatedBy(move, run.trace()))
        .filter(index -> index >= 0)
        .mapToObj(run.trace()::get)
        .findFirst()
        .orElse(null);
  }

  /**
   * Find the check that a move defeated. A look that follows links is no defence against one, so an
   * earlier look that would have seen it comes first.
   */
  private static int defeatedBy(Fired move, List<Call> trace) {
    EntryName entry = move.action().entry();
    int last = checkBefore(trace, move.call(), entry);
    if (move.action().move().equals(Moves.TAMPER)) {
      return IntStream.range(0, Math.max(0, move.call()))
          .filter(i -> trace.get(i).subject().name().equals(entry))
          .filter(i -> trace.get(i).request().opens() && !trace.get(i).failed())
          .max()
          .orElse(last);
    }
    if (!move.action().move().equals(Moves.SYMLINK)) {
      return last;
    }
    for (int i = last; i >= 0; i = checkBefore(trace, i, entry)) {
      Request look = trace.get(i).request();
      if (!look.checks() && (!look.opens() || look.destructive())) {
        break;
      }
      if (!look.follows(0) || look.operation() == Operation.REALPATH) {
        return trace.subList(i, last).stream()
                .anyMatch(
                    call -> call.subject().name().equals(entry) && call.request().destructive())
            ? last
            : i;
      }
    }
    return last;
  }

  /**
   * Find the call that the target relied on: its last check of the entry, or else its last call on
   * it. A look that is part of the use itself comes last.
   */
  private static int checkBefore(List<Call> trace, int move, EntryName entry) {
    int fallback = -1;
    int partOfUse = -1;
    for (int i = move - 1; i >= 0; i--) {
      Call call = trace.get(i);
      boolean itself = call.subject().name().equals(entry);
      if (call.step(entry) != null
          && call.request().checks()
          && (itself || call.operation() == Operation.REALPATH)) {
        if (!isOneCall(call.site(), trace.get(move).site())) {
          return i;
        }
        partOfUse = Math.max(partOfUse, i);
      } else if (itself && fallback < 0) {
        fallback = i;
      }
    }
    return fallback < 0 || isOneCall(trace.get(fallback).site(), trace.get(move).site())
        ? (partOfUse < 0 ? fallback : partOfUse)
        : fallback;
  }

  /** Say whether no line, not even a library's, tells two calls apart. */
  private static boolean isOneCall(Site first, Site second) {
    return first.hasLine() && lines(first).equals(lines(second));
  }

  private static List<Frame> lines(Site site) {
    return site.frames().stream().filter(frame -> frame.line() > 0).toList();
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
