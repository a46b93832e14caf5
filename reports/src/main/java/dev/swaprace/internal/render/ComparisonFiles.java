package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Show a comparison on the console, as a page and as Markdown. */
public final class ComparisonFiles {
  private ComparisonFiles() {}

  /** Write {@code comparison.html} and {@code comparison.md}, and return the page's path. */
  public static Path write(Comparison comparison, Path out) {
    ReportFiles.prepare(out);
    Path page = out.resolve("comparison.html");
    ReportFiles.save(page, Html.render(comparison));
    ReportFiles.save(out.resolve("comparison.md"), markdown(comparison));
    return page;
  }

  /** Show a comparison as plain text, ending in its verdict. */
  public static String console(Comparison comparison, Path page) {
    StringBuilder out = new StringBuilder();
    for (Comparison.Pair pair : comparison.scenarios()) {
      out.append(printable(pair.label())).append(": ").append(transition(pair)).append('\n');
      List<List<String>> rows = new ArrayList<>();
      for (Comparison.Change change : pair.changes()) {
        rows.add(
            List.of(
                change.status().label(),
                printable(change.finding().id()),
                change.before(),
                change.after(),
                printable(describe(change))));
      }
      if (!rows.isEmpty()) {
        rows.add(0, List.of("", "id", "before", "after", "finding"));
      }
      Columns.align(rows).forEach(line -> out.append("  ").append(line).append('\n'));
      pair.doubts()
          .forEach(doubt -> out.append("  Not proved: ").append(printable(doubt)).append('\n'));
      out.append('\n');
    }
    comparison
        .reasons()
        .forEach(reason -> out.append("Not proved: ").append(printable(reason)).append('\n'));
    return out
        + "Report: "
        + printable(page.toString())
        + "\n"
        + Phrases.verdict(comparison.verdict())
        + ": "
        + summary(comparison)
        + "\n";
  }

  private static String markdown(Comparison comparison) {
    List<String> blocks = new ArrayList<>();
    blocks.add(
        "## Swaprace comparison: "
            + Phrases.verdict(comparison.verdict())
            + "\n\n"
            + summary(comparison)
            + ".\n");
    comparison
        .reasons()
        .forEach(reason -> blocks.add("\nNot proved: " + Markdown.code(reason) + "\n"));
    for (Comparison.Pair pair : comparison.scenarios()) {
      blocks.add("\n### " + Markdown.code(pair.label()) + ": " + transition(pair) + "\n");
      pair.doubts().forEach(doubt -> blocks.add("\nNot proved: " + Markdown.code(doubt) + "\n"));
      blocks.add(
          pair.changes().isEmpty()
              ? ""
              : "\n| | Id | Before | After | Finding |\n|---|---|---|---|---|\n");
      for (Comparison.Change change : pair.changes()) {
        blocks.add(
            "| "
                + String.join(
                    " | ",
                    change.status().label(),
                    Markdown.cell(change.finding().id()),
                    change.before(),
                    change.after(),
                    Markdown.cell(describe(change)))
                + " |\n");
      }
    }
    return Markdown.fit(blocks);
  }

  static String describe(Comparison.Change change) {
    return Phrases.headline(change.finding()) + " at " + change.finding().site().label();
  }

  private static String transition(Comparison.Pair pair) {
    return "was " + verdict(pair.before()) + ", now " + verdict(pair.after());
  }

  static String verdict(@Nullable ScenarioReport scenario) {
    return scenario == null ? "ABSENT" : Phrases.verdict(scenario.verdict());
  }

  static String summary(Comparison comparison) {
    long unsure = comparison.count(Comparison.Status.NOT_RETESTED);
    long doubtful =
        comparison.scenarios().stream().filter(pair -> !pair.doubts().isEmpty()).count();
    return comparison.count(Comparison.Status.FIXED)
        + " fixed, "
        + comparison.count(Comparison.Status.STILL_OPEN)
        + " still open, "
        + comparison.count(Comparison.Status.NEW)
        + " new"
        + (unsure > 0 ? ", " + unsure + " not retested" : "")
        + (doubtful > 0 ? "; " + Text.count(doubtful, "scenario") + " not proved" : "");
  }
}
