package dev.swaprace.internal.model.report;

import dev.swaprace.internal.system.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Count the schedules of one kind that a search left out. A report holds it as a note, and a merge
 * adds those up.
 *
 * @param kind what follows "schedules with"
 */
public record NotTried(long schedules, String kind) {
  private static final Pattern NOTE =
      Pattern.compile("Not tried: (\\d{1,12}) schedules? with (.*)\\.");

  public String note() {
    return "Not tried: " + Text.count(schedules, "schedule") + " with " + kind + ".";
  }

  /** Join the notes of several shards: each once, and the counts of one kind as their sum. */
  public static List<String> merge(List<String> notes) {
    Map<String, Long> sums = new HashMap<>();
    notes.stream()
        .map(NOTE::matcher)
        .filter(Matcher::matches)
        .forEach(note -> sums.merge(note.group(2), Long.parseLong(note.group(1)), Long::sum));
    return notes.stream()
        .map(
            note -> {
              Matcher count = NOTE.matcher(note);
              return count.matches()
                  ? new NotTried(sums.getOrDefault(count.group(2), 0L), count.group(2)).note()
                  : note;
            })
        .distinct()
        .toList();
  }
}
