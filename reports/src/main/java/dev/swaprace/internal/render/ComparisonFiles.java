package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;
import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.report.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Show a comparison on the console, as a page and as Markdown. */
public final class ComparisonFiles {
  private static final String PAGE = "comparison.html";
  private static final String TEXT = "comparison.md";

  private ComparisonFiles() {}

  /** Write {@code comparison.html} and {@code comparison.md}, and return the page's path. */
  public static Path write(Comparison comparison, Path out) {
    return write(comparison, out, out.resolve("report.json"));
  }

  /** Also take the path of the later report, which the commands of a review name. */
  public static Path write(Comparison comparison, Path out, Path reportJson) {
    ReportFiles.prepare(out, in(out));
    ReportFiles.save(out.resolve(PAGE), Html.render(comparison));
    ReportFiles.save(
        out.resolve(TEXT),
        comparison.gatesOnNew() ? Review.markdown(comparison, reportJson) : markdown(comparison));
    return out.resolve(PAGE);
  }

  private static List<Path> in(Path out) {
    return List.of(out.resolve(PAGE), out.resolve(TEXT));
  }

  /** Remove those of an earlier run, or nothing if one of the files is the user's. */
  public static void remove(Path out) {
    ReportFiles.prepare(out, in(out));
    try {
      for (Path file : in(out)) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw ReportFiles.unwritable(out, e);
    }
  }

  /** Show a comparison as plain text, ending in its verdict. */
  public static String console(Comparison comparison, Path page) {
    List<String> lines = new ArrayList<>();
    sides(comparison)
        .forEach(
            (side, report) -> {
              lines.add(side);
              RunWords.facts(report)
                  .forEach(
                      (fact, values) ->
                          values.forEach(
                              value ->
                                  lines.add("  " + fact + " ".repeat(9 - fact.length()) + value)));
            });
    for (Comparison.Pair pair : comparison.scenarios()) {
      lines.addAll(List.of("", pair.label() + ": " + ComparisonWords.transition(pair)));
      targets(pair).forEach(line -> lines.add("  " + line));
      ComparisonWords.parts(pair.rows())
          .forEach(
              (part, changes) -> {
                lines.add("  " + part.heading);
                table(pair, changes).forEach(line -> lines.add("    " + line));
              });
      pair.doubts().forEach(doubt -> lines.add("  Not proved: " + doubt));
      pair.notes().forEach(note -> lines.add("  Note: " + note));
    }
    lines.add("");
    comparison.reasons().forEach(reason -> lines.add("Not proved: " + reason));
    lines.addAll(ComparisonWords.others(comparison));
    Heading heading = ComparisonWords.heading(comparison);
    return lines.stream().map(line -> printable(line) + "\n").collect(joining())
        + Console.next(heading)
        + "Report: "
        + printable(page.toString())
        + "\n"
        + heading.text()
        + ": "
        + ComparisonWords.summary(comparison)
        + "\n";
  }

  private static Map<String, Report> sides(Comparison comparison) {
    Map<String, Report> sides = new LinkedHashMap<>();
    sides.put("Before", comparison.before());
    sides.put("After", comparison.after());
    return sides;
  }

  /** Give both targets, where they differ. */
  private static List<String> targets(Comparison.Pair pair) {
    List<String> both =
        Stream.of(pair.before(), pair.after())
            .filter(Objects::nonNull)
            .map(RunWords::target)
            .distinct()
            .toList();
    return both.size() < 2
        ? List.of()
        : List.of("Target before: " + both.get(0), "Target after:  " + both.get(1));
  }

  private static List<String> table(Comparison.Pair pair, List<Comparison.Change> changes) {
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("", "id", "before", "after", "finding")));
    for (Comparison.Change change : changes) {
      rows.add(
          List.of(
              ComparisonWords.status(change),
              printable(change.finding().id()),
              change.before(),
              change.after(),
              printable(ComparisonWords.describe(change))));
      String reason = ComparisonWords.reason(pair, change);
      if (!reason.isEmpty()) {
        rows.add(List.of("", "", "", "", printable(reason)));
      }
    }
    return Columns.align(rows);
  }

  static String head(Comparison comparison) {
    return Markdown.head(
        "Swaprace comparison",
        ComparisonWords.heading(comparison),
        ComparisonWords.summary(comparison));
  }

  private static String markdown(Comparison comparison) {
    List<String> blocks = new ArrayList<>();
    blocks.add(head(comparison));
    ComparisonWords.others(comparison).forEach(line -> blocks.add(line + ".\n\n"));
    sides(comparison)
        .forEach(
            (side, report) -> {
              blocks.add("- " + side + "\n");
              RunWords.facts(report)
                  .forEach(
                      (fact, values) ->
                          values.forEach(
                              value ->
                                  blocks.add("  - " + fact + ": " + Markdown.code(value) + "\n")));
            });
    comparison
        .reasons()
        .forEach(reason -> blocks.add("\nNot proved: " + Markdown.code(reason) + "\n"));
    for (Comparison.Pair pair : comparison.scenarios()) {
      blocks.add(
          "\n### " + Markdown.code(pair.label()) + ": " + ComparisonWords.transition(pair) + "\n");
      targets(pair).forEach(line -> blocks.add("\n" + Markdown.code(line) + "\n"));
      pair.doubts().forEach(doubt -> blocks.add("\nNot proved: " + Markdown.code(doubt) + "\n"));
      pair.notes().forEach(note -> blocks.add("\nNote: " + Markdown.code(note) + "\n"));
      ComparisonWords.parts(pair.rows())
          .forEach(
              (part, changes) -> {
                blocks.add(
                    "\n| | Id | Before | After | " + part.heading + " |\n|---|---|---|---|---|\n");
                changes.forEach(change -> blocks.add(row(pair, change)));
              });
    }
    return Markdown.fit(blocks);
  }

  private static String row(Comparison.Pair pair, Comparison.Change change) {
    String reason = ComparisonWords.reason(pair, change);
    return "| "
        + String.join(
            " | ",
            ComparisonWords.status(change),
            Markdown.cell(change.finding().id()),
            change.before(),
            change.after(),
            Markdown.cell(
                ComparisonWords.describe(change) + (reason.isEmpty() ? "" : ". " + reason)))
        + " |\n";
  }
}
