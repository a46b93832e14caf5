package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Show a report as plain text. */
public final class Console {
  private static final int MAX_LINES = 20;

  private Console() {}

  /** Show a whole report, ending in its verdict. */
  public static String render(Report report, Path reportJson) {
    StringBuilder out = new StringBuilder();
    for (ScenarioReport scenario : report.scenarios()) {
      out.append(render(scenario, reportJson)).append('\n');
    }
    if (report.scenarios().size() > 1) {
      out.append(table(report)).append('\n');
    }
    lines(out, "Note: ", report.notes());
    lines(out, "Not proved: ", report.reasons());
    out.append("Report: ")
        .append(printable(reportJson.resolveSibling("report.html").toString()))
        .append('\n');
    return out.append(Phrases.verdict(report.verdict()))
        .append(": ")
        .append(Phrases.summary(report))
        .append('\n')
        .toString();
  }

  /** Show one scenario: its failing findings in full, and the others on a line each. */
  public static String render(ScenarioReport scenario, Path reportJson) {
    StringBuilder out = new StringBuilder();
    out.append(printable(scenario.label()))
        .append(": ")
        .append(Phrases.verdict(scenario.verdict()));
    out.append(", ").append(Phrases.tally(List.of(scenario))).append('\n');
    for (Finding finding : scenario.findings()) {
      if (finding.fails(scenario.coverage().failOn())) {
        out.append('\n').append(FindingText.full(scenario, finding, reportJson));
      }
    }
    return out.append(scenario.verdict() == Verdict.RED ? "\n" : "")
        .append(remarks(scenario))
        .toString();
  }

  /** Show all of a scenario but its failing findings. */
  static String remarks(ScenarioReport scenario) {
    StringBuilder out = new StringBuilder();
    List<String> lesser = new ArrayList<>();
    for (Finding finding : scenario.findings()) {
      if (!finding.fails(scenario.coverage().failOn())) {
        lesser.add(FindingText.line(scenario, finding));
      }
    }
    lines(out, "  ", lesser.subList(0, Math.min(MAX_LINES, lesser.size())));
    if (lesser.size() > MAX_LINES) {
      out.append("  and ").append(lesser.size() - MAX_LINES).append(" more in the report\n");
    }
    lines(out, "  Not proved: ", scenario.reasons());
    lines(out, "  Note: ", scenario.notes());
    lines(out, "  ", List.of(Phrases.coverage(scenario)));
    return out.toString();
  }

  /** Show the verdict of each scenario on each target. */
  public static String table(Report report) {
    Grid grid = new Grid(report);
    List<String> headings = new ArrayList<>(List.of("scenario"));
    for (String target : grid.targets()) {
      headings.add(printable(Grid.heading(target)));
    }
    List<List<String>> rows = new ArrayList<>(List.of(headings));
    for (String name : grid.names()) {
      List<String> row = new ArrayList<>(List.of(printable(name)));
      for (String target : grid.targets()) {
        ScenarioReport cell = grid.cell(name, target);
        row.add(cell == null ? "-" : Grid.text(cell));
      }
      rows.add(row);
    }
    return String.join("\n", Columns.align(rows)) + "\n";
  }

  private static void lines(StringBuilder out, String prefix, List<String> lines) {
    for (String line : lines) {
      out.append(prefix).append(printable(line)).append('\n');
    }
  }
}
