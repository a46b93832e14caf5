package dev.swaprace.internal.explore;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.driver.Baseline;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.Remarks;
import dev.swaprace.internal.driver.Runner;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.finding.FindingCollector;
import dev.swaprace.internal.finding.Identities;
import dev.swaprace.internal.judge.Judge;
import dev.swaprace.internal.judge.RootPaths;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.Openings;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Severity;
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
    RootPaths trust,
    Identities identities,
    Tried tried,
    Places places,
    Judge judge,
    FindingCollector collector,
    Remarks remarks,
    Progress progress) {
  public Options options() {
    return definition.options();
  }

  Move moveOf(Schedule.Action action) {
    return Moves.named(allMoves, action.move());
  }

  boolean changesEntry(Schedule.Action action) {
    return moveOf(action).changesEntry();
  }

  /** Tell the caller how far the search is, and say whether it is to go on. */
  boolean report(int done, int planned) {
    if (progress.wantsFindings()) {
      collector.confirmEarly(runner, this::fails, progress::confirmed);
    }
    return progress.update(done, planned, collector.errorsNotMeant());
  }

  /** Say whether a finding is an error that fails the run, or would if it were not meant. */
  boolean isCause(Finding finding) {
    return finding.severity() == Severity.ERROR
        && (finding.isMeant() || finding.fails(options().failOn()));
  }

  /** Say whether a finding makes the scenario red, even if a file of accepted ones is read. */
  boolean failsForCertain(Finding finding) {
    return !options().has(Option.ACCEPTED)
        && finding.severity() == Severity.ERROR
        && finding.fails(options().failOn());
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

  /** Explain a schedule that did not fire, with the calls that came closest. */
  public static String unfired(RunResult run) {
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
