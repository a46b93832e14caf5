package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tell the author of a change what it has fixed and what it has brought in. */
public final class Review {
  private Review() {}

  /** Show each new cause in full, a line for each other one, and the verdict. */
  public static String console(Comparison comparison, Path page, Path reportJson) {
    StringBuilder out = new StringBuilder();
    newCauses(comparison, reportJson).forEach(text -> out.append('\n').append(text));
    List<String> lines = new ArrayList<>(List.of("", "Against " + base(comparison) + ":"));
    Columns.align(
            causes(comparison).stream()
                .map(
                    row ->
                        List.of(
                            status(row),
                            printable(row.finding().id()),
                            printable(ComparisonWords.describe(row))))
                .toList())
        .forEach(row -> lines.add("  " + row));
    remarks(comparison).forEach(remark -> lines.add("  " + remark));
    lines.add("");
    lines.addAll(next(comparison, reportJson));
    lines.add("Report: " + page);
    lines.add(
        ComparisonWords.heading(comparison).text() + ": " + ComparisonWords.summary(comparison));
    lines.forEach(line -> out.append(printable(line)).append('\n'));
    return out.toString();
  }

  /** Write the same as a comment on a pull request. */
  static String markdown(Comparison comparison, Path reportJson) {
    List<String> blocks = new ArrayList<>();
    blocks.add(ComparisonFiles.head(comparison));
    blocks.add(
        switch (comparison.verdict()) {
              case RED -> "This change brings in a way to lead a file call out of its directory.";
              case INCONCLUSIVE ->
                  "This change brings in no race that was seen, but not all was proved.";
              case GREEN -> "This change brings in no race in the code that the tests reach.";
            }
            + " It was compared with "
            + Markdown.code(base(comparison))
            + ".\n\n");
    newCauses(comparison, reportJson).forEach(text -> blocks.add(Markdown.fenced(text)));
    causes(comparison)
        .forEach(
            row ->
                blocks.add(
                    "- **"
                        + status(row)
                        + "** "
                        + Markdown.code(ComparisonWords.describe(row))
                        + "\n"));
    Stream.concat(remarks(comparison).stream(), next(comparison, reportJson).stream())
        .forEach(line -> blocks.add("\n" + Markdown.code(line) + "\n"));
    return Markdown.fit(blocks);
  }

  private static String base(Comparison comparison) {
    return comparison.before().madeBy().stream().map(Invocation::commit).collect(joining());
  }

  private static List<Comparison.Change> causes(Comparison comparison) {
    return comparison.rows().stream().filter(Comparison.Change::isRed).toList();
  }

  private static String status(Comparison.Change row) {
    return row.status() == Comparison.Status.STILL_OPEN && !row.after().equals("RED")
        ? row.after()
        : row.status().label();
  }

  private static List<String> newCauses(Comparison comparison, Path reportJson) {
    List<String> texts = new ArrayList<>();
    for (Comparison.Pair pair : comparison.scenarios()) {
      ScenarioReport after = pair.after();
      List<Cause> causes = after == null ? List.of() : Cause.of(after);
      Remedies remedies = new Remedies();
      for (int index = 0; index < causes.size(); index++) {
        List<Finding> fresh =
            pair.changes().stream()
                .filter(Comparison.Change::isNewlyRed)
                .map(Comparison.Change::finding)
                .toList();
        List<Finding> its = causes.get(index).findings().stream().filter(fresh::contains).toList();
        if (!its.isEmpty()) {
          texts.add(
              FindingText.of(
                  requireNonNull(after),
                  new Cause(its, List.of()),
                  index + 1,
                  remedies,
                  reportJson,
                  false));
        }
      }
    }
    return texts;
  }

  private static List<String> remarks(Comparison comparison) {
    List<String> lines = new ArrayList<>();
    for (Comparison.Pair pair : comparison.scenarios()) {
      ScenarioReport after = requireNonNull(pair.after());
      Optional.ofNullable(after.coverage().suite())
          .ifPresent(suite -> lines.addAll(SuiteWords.lines(suite, false)));
      SuiteWords.toActOn(after).forEach(reason -> lines.add("Not proved: " + reason));
      boolean unproved =
          !SuiteWords.fails(after)
              && pair.rows().stream()
                  .anyMatch(row -> row.isRed() && row.status() == Comparison.Status.NOT_RETESTED);
      pair.doubts().stream()
          .filter(doubt -> unproved && after.reasons().stream().noneMatch(doubt::endsWith))
          .forEach(doubt -> lines.add("Not proved: " + doubt));
      Stream.ofNullable(pair.before())
          .flatMap(before -> before.reasons().stream().limit(1))
          .forEach(
              reason ->
                  lines.add(
                      "Note: The earlier run was not whole, so a cause that it has missed counts as"
                          + " new. "
                          + reason));
    }
    comparison.after().notes().forEach(note -> lines.add("Note: " + note));
    return lines;
  }

  private static List<String> next(Comparison comparison, Path reportJson) {
    String fresh =
        causes(comparison).stream()
            .filter(Comparison.Change::isNewlyRed)
            .map(row -> row.finding().id())
            .collect(joining(" "));
    if (!fresh.isEmpty()) {
      return List.of("If what is new is acceptable: " + NextSteps.accept(fresh, reportJson));
    }
    return comparison.after().verdict() == Verdict.RED
        ? List.of(
            "To let the open causes pass without --against too: "
                + NextSteps.accept("--all", reportJson))
        : List.of();
  }
}
