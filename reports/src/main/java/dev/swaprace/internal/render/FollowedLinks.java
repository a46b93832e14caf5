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
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;

/** Lay out the causes in which links are simply followed, as one short block of plain text. */
final class FollowedLinks {
  private static final int MAX_LINES = 30;

  private FollowedLinks() {}

  /**
   * Show those that fail a scenario, by file, with one attack for all. The first has the given
   * number.
   */
  static String failing(
      ScenarioReport scenario, List<Cause> causes, int first, Remedies remedies, Path reportJson) {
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
    List<String> lines = byFile(causes.stream().map(Cause::worst).toList());
    lines.stream()
        .limit(MAX_LINES)
        .forEach(line -> out.append("  ").append(printable(line)).append('\n'));
    out.append(
        lines.size() > MAX_LINES
            ? "  and " + (lines.size() - MAX_LINES) + " more lines\n\n"
            : "\n");
    Finding lead = causes.get(0).worst();
    FindingText.timeline(out, lead, false);
    FindingText.field(out, "Edit", CauseWords.edit(causes.get(0)));
    FindingText.field(out, "Test", SuiteWords.test(lead));
    FindingText.field(out, "No line", CauseWords.noLine(lead.site()));
    remedies.add(out, causes, first);
    FindingText.field(out, Replay.label(scenario), Replay.command(scenario, lead, reportJson));
    return out.toString();
  }

  /** Give a line for each file, and below it one for the worst harm of each cause. */
  private static List<String> byFile(List<Finding> findings) {
    List<String> lines = new ArrayList<>();
    findings.stream()
        .sorted(Comparator.comparing(finding -> finding.site().line().map(Frame::line).orElse(0)))
        .collect(groupingBy(FollowedLinks::source, TreeMap::new, toList()))
        .forEach(
            (file, its) -> {
              lines.add(file);
              its.forEach(
                  finding ->
                      lines.add(
                          "  Finding "
                              + finding.id()
                              + " at "
                              + finding.site().label()
                              + ": "
                              + finding.title()));
            });
    return lines;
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
