package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Judgement;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/** Lay out the causes in which links are simply followed, as one short block of plain text. */
final class FollowedLinks {
  private static final int MAX_LINES = 30;

  private FollowedLinks() {}

  /**
   * Show those that fail a scenario, by file, with one attack for all. The first has the given
   * number.
   */
  static String failing(ScenarioReport scenario, List<Cause> causes, int first, Path reportJson) {
    StringBuilder out = new StringBuilder("RED  ");
    out.append(
            causes.size() == 1
                ? "Cause " + first
                : "Causes " + first + " to " + (first + causes.size() - 1))
        .append(": ")
        .append(CauseWords.heading(Flaw.FOLLOWS_LINKS))
        .append("\n  ")
        .append(CauseWords.explanation(causes.get(0)))
        .append("\n\n");
    List<Finding> findings =
        causes.stream()
            .flatMap(cause -> cause.findings().stream())
            .filter(finding -> finding.fails(scenario.coverage().failOn()))
            .toList();
    List<String> lines = byFile(findings);
    lines.stream()
        .limit(MAX_LINES)
        .forEach(line -> out.append("  ").append(printable(line)).append('\n'));
    out.append(
        lines.size() > MAX_LINES
            ? "  and " + (lines.size() - MAX_LINES) + " more lines\n\n"
            : "\n");
    Finding lead = causes.get(0).lead();
    FindingText.timeline(out, lead);
    FindingText.field(out, "Use", CauseWords.line(causes.get(0).use()));
    FindingText.field(
        out, "Test", Optional.ofNullable(lead.example().test()).map(SuiteWords::test).orElse(""));
    FindingText.field(out, "No line", CauseWords.noLine(lead.site()));
    FindingText.remedy(out, causes);
    findings.stream()
        .flatMap(finding -> finding.caveats().stream())
        .distinct()
        .limit(3)
        .forEach(caveat -> FindingText.field(out, "Caveat", caveat));
    FindingText.field(out, Replay.label(scenario), Replay.command(scenario, lead, reportJson));
    FindingText.field(
        out,
        "More",
        findings.size() > 1 ? "--verbose and the report show each finding in full" : "");
    return out.toString();
  }

  /** Give a line for each file, and below it one for each harm of each of its lines. */
  private static List<String> byFile(List<Finding> findings) {
    List<String> lines = new ArrayList<>();
    findings.stream()
        .sorted(Comparator.comparing(finding -> finding.site().line().map(Frame::line).orElse(0)))
        .collect(groupingBy(FollowedLinks::source, TreeMap::new, toList()))
        .forEach(
            (file, its) -> {
              lines.add(file);
              Collection<List<Finding>> rows =
                  its.stream()
                      .collect(
                          groupingBy(
                              finding -> finding.site().label() + finding.title(),
                              LinkedHashMap::new,
                              toList()))
                      .values();
              rows.forEach(alike -> lines.add(row(alike)));
            });
    return lines;
  }

  private static String row(List<Finding> alike) {
    Finding first = alike.get(0);
    return "  Finding "
        + first.id()
        + " at "
        + first.site().label()
        + ": "
        + first.title()
        + (alike.size() > 1 ? ", and " + (alike.size() - 1) + " more like it" : "");
  }

  private static String source(Finding finding) {
    Judgement judgement = finding.judgement();
    return judgement == null ? finding.site().label() : judgement.source();
  }

  /** Sum up those that are meant, in one line or none. */
  static List<String> meant(ScenarioReport scenario) {
    List<Finding> meant = scenario.findings().stream().filter(Finding::isMeant).toList();
    return meant.isEmpty()
        ? List.of()
        : List.of(
            "Links are followed, as --follows-links says, by "
                + Text.count(
                    meant.stream().map(finding -> finding.site().place()).distinct().count(),
                    "line")
                + " in "
                + Text.count(meant.stream().map(FollowedLinks::source).distinct().count(), "file")
                + "; --verbose lists them.");
  }
}
