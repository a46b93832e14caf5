package dev.swaprace.internal.search;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.call.CallKey;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.text.Words;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Hold what every way of choosing schedules works with. */
public record Campaign(
    Subject subject,
    Runner runner,
    Baseline baseline,
    List<Move> moves,
    Openings openings,
    RootTrust trust,
    Ledger ledger,
    Remarks remarks,
    Progress progress) {
  public Options options() {
    return subject.options();
  }

  public boolean restores() {
    return moves.stream().anyMatch(move -> move.name().equals(Moves.RESTORE));
  }

  /** Explain a schedule that did not fire, with the calls that came closest. */
  static String unfired(RunResult run) {
    List<Schedule.Action> missing = new ArrayList<>(run.schedule().actions());
    run.fired().forEach(fired -> missing.remove(fired.action()));
    Schedule.Action action = missing.get(0);
    CallKey trigger = action.before();
    String start = "The move \"" + action.label() + "\" never fired";
    if (trigger == null
        || run.trace().stream()
            .anyMatch(
                call ->
                    call.key()
                        .equals(
                            new CallKey(
                                trigger.operation(),
                                trigger.name(),
                                Math.max(1, trigger.occurrence()))))) {
      return start + ": its entry was in no state for it, or its call came out of turn.";
    }
    String closest =
        run.trace().stream()
            .sorted(
                Comparator.comparingInt(
                    call ->
                        Words.distance(trigger.name(), call.subject().name())
                            + (call.operation() == trigger.operation() ? 0 : 2)))
            .map(
                call ->
                    Words.of(call.operation()) + " " + call.names() + " at " + call.site().label())
            .distinct()
            .limit(3)
            .collect(joining("; "));
    return start + "." + (closest.isEmpty() ? "" : " Closest calls: " + closest + ".");
  }
}
