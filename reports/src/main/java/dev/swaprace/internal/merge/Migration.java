package dev.swaprace.internal.merge;

import static java.util.stream.Collectors.toCollection;

import dev.swaprace.internal.model.report.Report;
import java.nio.file.Path;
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

/** Rewrite an accepted-findings file, with today's ids in the place of each older one. */
public final class Migration {
  private static final Pattern LINE =
      Pattern.compile("([\\s\\u00A0]*)(\\p{XDigit}{8})([\\s\\u00A0].*)");

  /** Hold the file's new text, and the ids that took the place of each old one. */
  public record Result(String text, Map<String, List<String>> replaced) {}

  private Migration() {}

  /**
   * Work it out from reports. Comments, reasons and the ids that no report knows stay as they are.
   */
  public static Result of(Path file, List<Report> reports) {
    Accepted unusedButChecked = Accepted.read(file);
    Map<String, Set<String>> today = new HashMap<>();
    reports.stream()
        .flatMap(report -> report.scenarios().stream())
        .map(Accepted::formerIds)
        .forEach(
            ids ->
                ids.forEach(
                    (id, findings) ->
                        findings.forEach(
                            finding ->
                                today
                                    .computeIfAbsent(id, unused -> new LinkedHashSet<>())
                                    .add(finding.id()))));
    List<String> lines = Accepted.lines(file);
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
    return new Result(text.toString(), replaced);
  }
}
