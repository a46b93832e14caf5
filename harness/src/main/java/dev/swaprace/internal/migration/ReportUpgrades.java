package dev.swaprace.internal.migration;

import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import java.util.List;
import java.util.function.UnaryOperator;

/** Bring a stored report into today's shape. */
public final class ReportUpgrades {
  /** Hold a change that the scenarios of every format up to one need. */
  private record Step(int lastFormat, UnaryOperator<ScenarioReport> change) {}

  private static final List<Step> STEPS =
      List.of(
          new Step(1, ReportUpgrades::withIdsInCells),
          new Step(1, ReportUpgrades::withNoChecksumOfInput),
          new Step(1, NoteTopics::add),
          new Step(2, ReportUpgrades::withLinesOfSites));

  private ReportUpgrades() {}

  public static Report upgrade(Report stored) {
    List<ScenarioReport> scenarios = stored.scenarios();
    for (Step step : STEPS) {
      if (stored.formatVersion() <= step.lastFormat()) {
        scenarios = scenarios.stream().map(step.change()).toList();
      }
    }
    return new Report(
        Report.FORMAT_VERSION,
        stored.verdict(),
        stored.machine(),
        scenarios,
        stored.notes(),
        stored.reasons(),
        stored.invocations());
  }

  /** A site that does not name its line goes by its label, less the operation. */
  private static ScenarioReport withLinesOfSites(ScenarioReport scenario) {
    return Records.replace(
        scenario,
        Suite.Reached.class,
        site ->
            !site.line().isEmpty()
                ? site
                : new Suite.Reached(
                    site.id(),
                    site.label(),
                    site.label().replaceFirst("(:\\d+) .*", "$1"),
                    false,
                    site.callers(),
                    site.state(),
                    site.test(),
                    site.reason(),
                    site.key(),
                    site.functions(),
                    site.accepted()));
  }

  /** Format 1 had a checksum of the whole input, where there is now one of its outline. */
  private static ScenarioReport withNoChecksumOfInput(ScenarioReport scenario) {
    return Records.replace(
        scenario,
        CleanRun.Item.class,
        item ->
            item.name().equals(CleanRun.STDIN)
                ? new CleanRun.Item(item.name(), Words.of(Kind.FILE))
                : item);
  }

  /** Release 3eff070 named no finding in a cell, so the first move of each example must do. */
  private static ScenarioReport withIdsInCells(ScenarioReport scenario) {
    if (scenario.coverage().clean() != null) {
      return scenario;
    }
    return Records.replace(
        scenario,
        Coverage.Cell.class,
        cell ->
            cell.harmful() + cell.warned() == 0 || !cell.ids().isEmpty()
                ? cell
                : new Coverage.Cell(
                    cell.entry(),
                    cell.planned(),
                    cell.ran(),
                    cell.harmful(),
                    cell.warned(),
                    cell.represented(),
                    scenario.findings().stream()
                        .filter(
                            finding ->
                                finding.example().schedule().actions().stream()
                                    .limit(1)
                                    .anyMatch(move -> move.entry().equals(cell.entry())))
                        .map(Finding::id)
                        .toList()));
  }
}
