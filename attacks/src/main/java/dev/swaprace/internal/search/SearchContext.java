package dev.swaprace.internal.search;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.attacker.Attacker;
import dev.swaprace.internal.attacker.FollowUp;
import dev.swaprace.internal.attacker.FollowUps;
import dev.swaprace.internal.attacker.Openings;
import dev.swaprace.internal.judge.RootPaths;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * Hold what every way of choosing schedules works with.
 *
 * @param moves those to make
 * @param allMoves every move by its name, since a script or a saved finding may use any
 */
public record SearchContext(
    ScenarioDefinition definition,
    Runner runner,
    Baseline baseline,
    List<Move> moves,
    Map<String, Move> allMoves,
    Openings openings,
    Attacker attacker,
    RootPaths trust,
    FindingCollector collector,
    Remarks remarks,
    Progress progress) {
  public Options options() {
    return definition.options();
  }

  public Move moveOf(Schedule.Action action) {
    return Moves.named(allMoves, action.move());
  }

  /**
   * Say whether the search is to stop at a finding that it has made, and if so give that as a
   * reason.
   */
  public boolean failedFast() {
    boolean failed =
        options().failFast()
            && collector.found(this::fails)
            && definition.expected().stream()
                .allMatch(harm -> collector.found(each -> each.harm() == harm && fails(each)));
    if (failed) {
      remarks.reason(
          "The search stopped at its first failing finding. Leave out --fail-fast to see all.");
    }
    return failed;
  }

  boolean fails(Finding finding) {
    return finding.fails(options().failOn()) && !progress.accepts(finding);
  }

  boolean attacks(String move) {
    return moves.stream().anyMatch(each -> each.name().equals(move));
  }

  /** List what to try after a run, given its findings. */
  public List<Attacker.Branch> follow(
      RunResult run, List<Finding> findings, List<FollowUp> followUps) {
    boolean counts =
        run.fired().stream()
            .allMatch(move -> move.call() >= trust.countsFrom(move.action().entry(), run.trace()));
    boolean trusted = run.fired().stream().anyMatch(move -> trust.trusts(move.action().entry()));
    return counts && run.gaps().isEmpty()
        ? attacker.follow(
            run, findings, trusted ? FollowUps.AFTER_TRUSTED : followUps, this::moveOf)
        : List.of();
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
                        Words.distance(trigger.name().text(), call.subject().name().text())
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
