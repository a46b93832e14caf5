package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Render Markdown for a pull request or a job summary. Users' text stands only in code spans and
 * fenced blocks, where GitHub makes no link, mention or markup of it.
 */
final class Markdown implements Format {
  /** GitHub refuses a comment of more than 65,536 characters. */
  static final int MAX_LENGTH = 65_000;

  @Override
  public String fileName() {
    return "report.md";
  }

  @Override
  public String render(Report report, Path reportJson) {
    List<String> blocks = new ArrayList<>();
    blocks.add(head("Swaprace", Heading.of(report), Phrases.summary(report)));
    RunWords.facts(report)
        .forEach(
            (fact, values) ->
                values.forEach(value -> blocks.add("- " + fact + ": " + code(value) + "\n")));
    blocks.add("\n");
    for (String reason : report.reasons()) {
      blocks.add("Not proved: " + code(reason) + "\n\n");
    }
    for (String note : report.notes()) {
      blocks.add("Note: " + code(note) + "\n\n");
    }
    table(new Grid(report), blocks);
    List<ScenarioReport> scenarios = new ArrayList<>();
    for (Verdict verdict : List.of(Verdict.RED, Verdict.INCONCLUSIVE, Verdict.GREEN)) {
      for (ScenarioReport scenario : report.scenarios()) {
        if (scenario.verdict() == verdict) {
          scenarios.add(scenario);
        }
      }
    }
    for (ScenarioReport scenario : scenarios) {
      blocks.add("\n### " + Heading.of(scenario).text() + ": " + code(scenario.label()) + "\n\n");

      Console.causes(scenario, reportJson, false).forEach(cause -> blocks.add(fenced(cause)));
      blocks.add(fenced(Console.remarks(scenario, false)));
    }
    return fit(blocks);
  }

  static String head(String title, Heading heading, String summary) {
    return "## "
        + title
        + ": "
        + heading.text()
        + "\n\n"
        + (summary + ". " + heading.next()).strip()
        + "\n\n";
  }

  private static void table(Grid grid, List<String> blocks) {
    if (grid.names().isEmpty()) {
      return;
    }
    StringBuilder head = new StringBuilder("| Scenario |");
    for (String target : grid.targets()) {
      head.append(' ').append(target.isEmpty() ? "Verdict" : cell(target)).append(" |");
    }
    blocks.add(head + "\n|" + "---|".repeat(grid.targets().size() + 1) + "\n");
    for (String name : grid.names()) {
      StringBuilder row = new StringBuilder("| " + cell(name) + " |");
      for (String target : grid.targets()) {
        ScenarioReport scenario = grid.cell(name, target);
        row.append(' ')
            .append(
                scenario == null
                    ? "-"
                    : Heading.sign(Heading.of(scenario).state()) + " " + Grid.text(scenario))
            .append(" |");
      }
      blocks.add(row + "\n");
    }
  }

  /** Join as many whole blocks as GitHub takes. */
  static String fit(List<String> blocks) {
    StringBuilder out = new StringBuilder();
    for (String block : blocks) {
      if (out.length() + block.length() > MAX_LENGTH) {
        return out + "\nThe rest is too long for this page. See the HTML report.\n";
      }
      out.append(block);
    }
    return out.toString();
  }

  static String code(String raw) {
    String text = Text.printable(raw);
    String ticks = ticks(text, 1);
    String space = ticks.length() > 1 || text.isEmpty() ? " " : "";
    return ticks + space + text + space + ticks;
  }

  /**
   * Write a table's cell. Parsers disagree on a bar after a backslash, so that one is spelled out.
   */
  static String cell(String raw) {
    return code(raw).replace("\\|", "\\\\x7c").replace("|", "\\|");
  }

  static String fenced(String printable) {
    String fence = ticks(printable, 3);
    return fence + "text\n" + printable + fence + "\n";
  }

  private static String ticks(String text, int least) {
    String ticks = "`".repeat(least);
    while (text.contains(ticks)) {
      ticks += "`";
    }
    return ticks;
  }
}
