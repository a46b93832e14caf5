package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** Lay out one finding as plain text, with the target and the attacker side by side. */
final class FindingText {
  /** Long names would push the attacker's column off the screen. */
  private static final int ATTACKER_COLUMN = 60;

  private static final int MAX_FRAMES = 6;

  private FindingText() {}

  static String full(ScenarioReport scenario, Finding finding, Path reportJson) {
    StringBuilder out = new StringBuilder();
    out.append(scenario.status(finding))
        .append("  ")
        .append(printable(Phrases.headline(finding)))
        .append("\n\n");
    for (String line : timeline(finding.example().timeline())) {
      out.append(line.isEmpty() ? "" : "  ").append(line).append('\n');
    }
    field(
        out,
        "Finding",
        finding.id() + " at " + finding.site().label() + ", in " + Phrases.frequency(finding));
    for (Frame frame : Phrases.library(finding)) {
      field(out, "", "through " + Phrases.frame(frame));
    }
    List<Frame> frames = finding.site().frames();
    for (Frame frame :
        frames.subList(Math.min(1, frames.size()), Math.min(MAX_FRAMES, frames.size()))) {
      field(out, "", "from " + Phrases.frame(frame));
    }
    field(out, "Needs", finding.needs());
    field(out, "Fix", finding.fix());
    for (String caveat : finding.caveats()) {
      field(out, "Caveat", caveat);
    }
    field(out, "Reason", Objects.requireNonNullElse(finding.accepted(), ""));
    field(out, Replay.label(scenario), Replay.command(scenario, finding, reportJson));
    return out.toString();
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
            + (finding.accepted() == null ? "" : ": " + finding.accepted()));
  }

  private static void field(StringBuilder out, String name, String value) {
    if (!value.isEmpty()) {
      out.append("  ")
          .append(name)
          .append(" ".repeat(8 - name.length()))
          .append(printable(value))
          .append('\n');
    }
  }

  private static List<String> timeline(List<Example.Event> events) {
    if (events.isEmpty()) {
      return List.of();
    }
    List<List<String>> rows = new ArrayList<>();
    for (Example.Event event : events) {
      if (event.part() != Example.Part.MOVE) {
        String site = event.site() == null ? "" : event.site().label();
        String effect = event.effect().isEmpty() ? Words.of(event.part()) : event.effect();
        rows.add(
            List.of(
                printable(event.verb()),
                printable(event.subject()),
                printable(site),
                printable(effect)));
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
                  + printable(event.verb() + " " + event.subject() + " " + event.effect())
                      .stripTrailing()
              : next.next());
    }
    lines.add("");
    return lines;
  }
}
