package dev.swaprace.internal.migration;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Deal with the ids of earlier releases in an accepted-findings file. */
public final class AcceptedIds {
  private static final Pattern LINE =
      Pattern.compile("([\\s\\u00A0]*)(\\p{XDigit}{8})([\\s\\u00A0].*)");

  /** Hold the reasons by today's ids too, and what the user should know of that. */
  public record Upgraded(Map<String, String> reasons, List<String> notes) {}

  /** Hold the file's new text, and the ids that took the place of each old one. */
  public record Rewritten(String text, Map<String, List<String>> replaced) {}

  private AcceptedIds() {}

  /** Let each earlier id accept the findings of a scenario that it stands for. */
  public static Upgraded upgrade(
      Map<String, String> reasons, ScenarioReport scenario, String file, String report) {
    Map<String, String> accepted = new HashMap<>(reasons);
    List<String> notes = new ArrayList<>();
    FormerIds.covered(scenario)
        .forEach(
            (id, covered) -> {
              if (reasons.containsKey(id)) {
                covered.forEach(finding -> accepted.putIfAbsent(finding.id(), reasons.get(id)));
                notes.add(
                    "The accepted id "
                        + id
                        + " is an older release's, and now covers "
                        + covered.stream().map(AcceptedIds::describe).collect(joining("; "))
                        + ".");
              }
            });
    if (!notes.isEmpty()) {
      notes.add(
          "An older id also accepts any new bug that looks the same to that release. Give the file"
              + " today's ids with: swaprace migrate "
              + Text.shell(file)
              + " "
              + Text.shell(report));
    }
    return new Upgraded(accepted, notes);
  }

  private static String describe(Finding finding) {
    return finding.id()
        + " ("
        + (finding.rule() != null
            ? finding.rule()
            : Words.of(finding.harm()) + ", " + Words.of(finding.timing()))
        + ") at "
        + finding.site().own().stream()
            .filter(frame -> frame.line() > 0)
            .skip(1)
            .limit(2)
            .map(frame -> " from " + frame.label())
            .collect(joining("", finding.site().label(), ""))
        + (finding.covers().isEmpty() ? "" : ", which is " + finding.covers());
  }

  /**
   * Put today's ids into a file's lines. Comments, reasons and the ids that no report knows stay as
   * they are.
   */
  public static Rewritten rewrite(List<String> lines, List<Report> reports) {
    Map<String, Set<String>> today = new HashMap<>();
    reports.stream()
        .flatMap(report -> report.scenarios().stream())
        .flatMap(scenario -> FormerIds.covered(scenario).entrySet().stream())
        .forEach(
            covered ->
                today
                    .computeIfAbsent(covered.getKey(), id -> new LinkedHashSet<>())
                    .addAll(covered.getValue().stream().map(Finding::id).toList()));
    Set<String> listed =
        lines.stream()
            .map(LINE::matcher)
            .filter(Matcher::matches)
            .map(line -> line.group(2).toLowerCase(Locale.ROOT))
            .collect(toCollection(HashSet::new));
    Map<String, List<String>> replaced = new LinkedHashMap<>();
    StringBuilder text = new StringBuilder();
    for (String each : lines) {
      Matcher line = LINE.matcher(each);
      Set<String> ids = line.matches() ? today.get(line.group(2).toLowerCase(Locale.ROOT)) : null;
      if (ids == null) {
        text.append(each).append('\n');
        continue;
      }
      replaced.put(line.group(2), List.copyOf(ids));
      List<String> fresh = ids.stream().filter(listed::add).toList();
      fresh.forEach(id -> text.append(line.group(1)).append(id).append(line.group(3)).append('\n'));
      text.append(fresh.isEmpty() ? "# " + each + "\n" : "");
    }
    return new Rewritten(text.toString(), replaced);
  }
}
