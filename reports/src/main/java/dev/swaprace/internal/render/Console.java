package dev.swaprace.internal.render;

import static dev.swaprace.internal.system.text.Text.printable;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Show a report as plain text. */
public final class Console {
  private static final int MAX_LINES = 20;
  private static final int MAX_ALIKE = 3;

  private Console() {}

  /** Name a finding's cause, its line and its damage. */
  public static String inOneLine(Finding finding) {
    return CauseWords.heading(new Cause(List.of(finding), List.of()))
        + ", and "
        + finding.site().label()
        + " "
        + finding.title()
        + ".";
  }

  /** Show a whole report, ending in its verdict. */
  public static String render(Report report, Path reportJson) {
    return render(report, reportJson, false);
  }

  /** Do the same, perhaps with every list in full, whatever the scenarios' options say. */
  public static String render(Report found, Path reportJson, boolean verbose) {
    Report report = Withholding.from(found);
    StringBuilder out = new StringBuilder();
    for (ScenarioReport scenario : report.scenarios()) {
      out.append(render(scenario, reportJson, verbose)).append('\n');
    }
    if (report.scenarios().size() > 1) {
      out.append(table(report)).append('\n');
    }
    lines(out, "Note: ", report.notes());
    lines(out, "Not proved: ", report.reasons());
    Heading heading = Heading.of(report);
    out.append(next(heading));
    lines(out, "", NextSteps.of(report, reportJson));
    out.append("Report: ")
        .append(printable(reportJson.resolveSibling("report.html").toString()))
        .append('\n');
    return out.append(heading.text())
        .append(": ")
        .append(Phrases.summary(report))
        .append('\n')
        .toString();
  }

  /** Give the line that says what to do next, or nothing. */
  public static String next(Heading heading) {
    return heading.next().isEmpty() ? "" : "Next: " + heading.next() + "\n";
  }

  /** Show one scenario: each cause that fails it in full, and the other findings on a line each. */
  public static String render(ScenarioReport scenario, Path reportJson) {
    return render(Withholding.from(scenario), reportJson, false);
  }

  static String render(ScenarioReport scenario, Path reportJson, boolean asked) {
    boolean verbose =
        asked
            || scenario.options().getOrDefault(Option.VERBOSE.key(), List.of()).stream()
                .anyMatch(value -> value.strip().matches("(?i)true|yes|on"));
    StringBuilder out = new StringBuilder();
    out.append(printable(scenario.label())).append(": ").append(Heading.of(scenario).text());
    out.append(", ").append(Phrases.tally(List.of(scenario))).append('\n');
    causes(scenario, reportJson, verbose).forEach(text -> out.append('\n').append(text));
    return out.append(scenario.verdict() == Verdict.RED ? "\n" : "")
        .append(remarks(scenario, verbose))
        .toString();
  }

  /**
   * Show each cause that fails a scenario. Links that are simply followed come last, in one block.
   */
  public static List<String> causes(ScenarioReport scenario, Path reportJson, boolean verbose) {
    List<String> texts = new ArrayList<>();
    List<Cause> followed = new ArrayList<>();
    Remedies remedies = new Remedies();
    for (Cause cause : Cause.of(scenario)) {
      if (!cause.lead().fails(scenario.coverage().failOn())) {
        continue;
      }
      if (cause.lead().flaw() == Flaw.FOLLOWS_LINKS && !verbose) {
        followed.add(cause);
      } else {
        texts.add(FindingText.of(scenario, cause, texts.size() + 1, remedies, reportJson, verbose));
      }
    }
    if (!followed.isEmpty()) {
      texts.add(FollowedLinks.failing(scenario, followed, texts.size() + 1, remedies, reportJson));
    }
    return texts;
  }

  /** Show all of a scenario but the causes that fail it. */
  static String remarks(ScenarioReport scenario, boolean verbose) {
    StringBuilder out = new StringBuilder();
    List<Cause> causes = Cause.of(scenario);
    List<Finding> lesser =
        causes.stream()
            .filter(cause -> !cause.lead().fails(scenario.coverage().failOn()))
            .flatMap(cause -> verbose ? cause.findings().stream() : Stream.of(cause.lead()))
            .filter(finding -> verbose || !finding.isMeant())
            .toList();
    int shown = verbose ? lesser.size() : Math.min(MAX_LINES, lesser.size());
    lesser.subList(0, shown).stream()
        .collect(
            groupingBy(
                finding -> WarningWords.why(scenario, finding), LinkedHashMap::new, toList()))
        .forEach(
            (why, alike) -> {
              // Warnings with one reason call for one decision, however many lines they have.
              int few =
                  verbose || why.isEmpty() || alike.size() <= MAX_ALIKE + 1
                      ? alike.size()
                      : MAX_ALIKE;
              lines(
                  out,
                  "  ",
                  alike.stream()
                      .limit(few)
                      .map(finding -> FindingText.line(scenario, finding))
                      .toList());
              if (few < alike.size()) {
                out.append("  and ")
                    .append(alike.size() - few)
                    .append(" more like these; --verbose lists them\n");
              }
              lines(out, "    Only a warning: ", why.isEmpty() ? List.of() : List.of(why));
            });
    if (shown < lesser.size()) {
      out.append("  and ").append(lesser.size() - shown).append(" more; --verbose lists them\n");
    }
    lines(out, "  ", verbose ? List.of() : FollowedLinks.meant(scenario));
    List<Finding> flags = Cause.unproved(scenario, causes);
    if (scenario.coverage().mode() == Coverage.Mode.AUDIT) {
      lines(out, "  ", FlagsByMethod.lines(scenario, flags, verbose));
    } else if (verbose) {
      lines(out, "  ", flags.stream().map(flag -> FindingText.line(scenario, flag)).toList());
    }
    Optional.ofNullable(scenario.coverage().suite())
        .ifPresent(suite -> lines(out, "  ", SuiteWords.lines(suite, verbose)));
    lines(out, "  Not proved: ", SuiteWords.toActOn(scenario));
    lines(
        out,
        "  ",
        notes(
            scenario,
            scenario.coverage().mode() == Coverage.Mode.AUDIT ? 0 : flags.size(),
            verbose));
    lines(out, "  ", List.of(Phrases.coverage(scenario)));
    if (verbose && scenario.verdict() == Verdict.GREEN) {
      lines(
          out,
          "  Not covered: ",
          NotCovered.of(scenario).stream()
              .map(NotCovered.Gap::text)
              .filter(text -> !scenario.notes().contains(text))
              .toList());
    } else if (scenario.verdict() == Verdict.GREEN
        && Set.of(Coverage.Mode.SEARCH, Coverage.Mode.FUZZ).contains(scenario.coverage().mode())) {
      lines(out, "  Not covered: ", List.of(NotCovered.inShort(scenario)));
    }
    return out.toString();
  }

  /** Notes on what was left out ask for no action, so several share a line with the audit flags. */
  private static List<String> notes(ScenarioReport scenario, int flags, boolean verbose) {
    List<Note> minor =
        scenario.typedNotes().stream()
            .filter(note -> note.isOfGap() || note.topic() == Note.Topic.ESCAPES)
            .toList();
    List<Note> folded = verbose || minor.size() < 2 ? List.of() : minor;
    List<String> lines = new ArrayList<>();
    scenario.typedNotes().stream()
        .filter(note -> !folded.contains(note))
        .forEach(note -> lines.add("Note: " + note.text()));
    List<String> more = new ArrayList<>();
    if (!folded.isEmpty()) {
      more.add(folded.size() + " notes on what was left out");
    }
    if (!verbose && flags > 0) {
      more.add(Text.count(flags, "audit flag") + " that no finding proves");
    }
    if (!more.isEmpty()) {
      lines.add("The report and --verbose also have " + String.join(", and ", more) + ".");
    }
    return lines;
  }

  /** Show the verdict of each scenario on each target. */
  static String table(Report report) {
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

  /** Show a line for each group of scenarios, with how many are red on each target. */
  public static String versions(Map<String, List<ScenarioReport>> groups) {
    List<List<String>> rows = new ArrayList<>();
    groups.forEach(
        (name, scenarios) -> {
          List<String> counts = new ArrayList<>();
          scenarios.stream()
              .collect(groupingBy(ScenarioReport::target, LinkedHashMap::new, toList()))
              .forEach(
                  (target, runs) -> {
                    long red = runs.stream().filter(run -> run.verdict() == Verdict.RED).count();
                    counts.add(
                        target
                            + ": "
                            + Heading.of(Report.of(runs)).text()
                            + (red == 0 ? "" : " in " + red + " of " + runs.size()));
                  });
          rows.add(List.of("", printable(name), printable(String.join("; ", counts))));
        });
    return String.join("\n", Columns.align(rows)) + "\n";
  }

  private static void lines(StringBuilder out, String prefix, List<String> lines) {
    for (String line : lines) {
      out.append(prefix).append(printable(line)).append('\n');
    }
  }
}
