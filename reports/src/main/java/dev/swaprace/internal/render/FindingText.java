package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Lay out a cause as plain text, with the target and the attacker side by side. */
final class FindingText {
  /** Long names would push the attacker's column off the screen. */
  private static final int ATTACKER_COLUMN = 60;

  private static final int MAX_FRAMES = 6;

  /** Finds a first name, 40 characters or more, and the last two names. */
  private static final Pattern LONG_PATH =
      Pattern.compile("(?<!\\S)([^\\s/]+)/\\S{40,}/([^\\s/]+/[^\\s/]+)(?!\\S)");

  private FindingText() {}

  static String of(
      ScenarioReport scenario,
      Cause cause,
      int number,
      Remedies remedies,
      Path reportJson,
      boolean verbose) {
    Finding lead = cause.lead();
    StringBuilder out = new StringBuilder();
    out.append(scenario.status(lead))
        .append("  Cause ")
        .append(number)
        .append(": ")
        .append(printable(CauseTitle.of(cause)))
        .append("\n\n");
    timeline(out, lead, verbose);
    field(out, "Kind", CauseWords.heading(cause));
    if (verbose) {
      details(out, scenario, cause);
    } else {
      field(out, "Finding", damage(lead));
      field(out, "Worst", cause.worst().harm() == lead.harm() ? "" : damage(cause.worst()));
      field(out, "Edit", CauseWords.edit(cause));
      Phrases.library(lead).forEach(frame -> field(out, "", "through " + Phrases.frame(frame)));
      field(out, "Test", SuiteWords.test(lead));
      field(out, "No line", CauseWords.noLine(lead.site()));
    }
    remedies.add(out, List.of(cause), number);
    field(out, Replay.label(scenario), Replay.command(scenario, lead, reportJson));
    return out.toString();
  }

  private static String damage(Finding finding) {
    return finding.id() + " at " + finding.site().label() + ": " + Phrases.headline(finding);
  }

  private static void details(StringBuilder out, ScenarioReport scenario, Cause cause) {
    Finding lead = cause.lead();
    field(out, "", CauseWords.explanation(cause));
    field(out, "Check", CauseWords.check(cause).orElse(""));
    field(out, "Use", CauseWords.line(cause.use()));
    for (Frame frame : Phrases.library(lead)) {
      field(out, "", "through " + Phrases.frame(frame));
    }
    cause.use().own().stream()
        .dropWhile(frame -> frame.line() == 0)
        .skip(1)
        .limit(MAX_FRAMES)
        .forEach(frame -> field(out, "", "from " + Phrases.frame(frame)));
    cause.findings().stream()
        .map(SuiteWords::test)
        .distinct()
        .limit(MAX_FRAMES)
        .forEach(test -> field(out, "Test", test));
    field(out, "No line", CauseWords.noLine(lead.site()));
    for (Finding finding : cause.findings()) {
      field(
          out,
          "Finding",
          finding.id()
              + " at "
              + CauseWords.where(finding, cause)
              + ": "
              + scenario.status(finding)
              + "  "
              + Phrases.headline(finding)
              + ", in "
              + Phrases.frequency(finding)
              + Phrases.acceptance(finding));
      String why = WarningWords.why(scenario, finding);
      field(out, "", why.isEmpty() ? "" : "Only a warning: " + why);
    }
    field(out, "Needs", lead.needs());
    lead.caveats().forEach(caveat -> field(out, "Caveat", caveat));
  }

  static String line(ScenarioReport scenario, Finding finding) {
    return printable(
        scenario.status(finding)
            + "  "
            + finding.id()
            + "  "
            + Phrases.headline(finding)
            + " at "
            + finding.site().label()
            + (scenario.coverage().mode() == Coverage.Mode.AUDIT
                ? "; " + Phrases.sampleCall(finding)
                : "")
            + Phrases.acceptance(finding));
  }

  static void field(StringBuilder out, String name, String value) {
    if (!value.isEmpty()) {
      out.append("  ")
          .append(name)
          .append(" ".repeat(8 - name.length()))
          .append(printable(value))
          .append('\n');
    }
  }

  static void timeline(StringBuilder out, Finding finding, boolean verbose) {
    for (String line :
        timeline(finding.example().timeline(), verbose ? text -> text : FindingText::shortened)) {
      out.append(line.isEmpty() ? "" : "  ").append(line).append('\n');
    }
  }

  /**
   * Leave out the middle of each long path, which would push the rest of its row off the screen.
   */
  private static String shortened(String text) {
    return LONG_PATH.matcher(text).replaceAll("$1/.../$2");
  }

  private static List<String> timeline(List<Example.Event> events, UnaryOperator<String> paths) {
    if (events.isEmpty()) {
      return List.of();
    }
    List<List<String>> rows = new ArrayList<>();
    for (Example.Event event : events) {
      if (event.part() != Example.Part.MOVE) {
        String site = event.site() == null ? "" : event.site().label();
        String effect =
            event.effect().isEmpty() && event.part() != Example.Part.STEP
                ? Words.of(event.part())
                : event.effect();
        rows.add(
            List.of(
                printable(event.verb()),
                printable(paths.apply(event.subject())),
                printable(site),
                printable(paths.apply(effect))));
      }
    }
    List<String> calls = Columns.align(rows);
    int column = 20;
    for (String call : calls) {
      column = Math.min(ATTACKER_COLUMN, Math.max(column, call.length() + 2));
    }
    List<String> lines = new ArrayList<>();
    lines.add(
        calls.size() == events.size()
            ? "target"
            : "target" + " ".repeat(column - "target".length()) + "attacker");
    Iterator<String> next = calls.iterator();
    for (Example.Event event : events) {
      lines.add(
          event.part() == Example.Part.MOVE
              ? " ".repeat(column)
                  + printable(
                          event.verb() + " " + paths.apply(event.subject()) + " " + event.effect())
                      .stripTrailing()
              : next.next());
    }
    lines.add("");
    return lines;
  }
}
