package dev.swaprace.internal.migration;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tell the topics of the notes in a report of format 1 by their wording, which no longer changes.
 */
final class NoteTopics {
  private static final Pattern LIMIT =
      Pattern.compile("Not tried: (\\d{1,9}) schedules? with (.*)\\.");
  private static final List<Map.Entry<String, Note.Topic>> WORDINGS =
      List.of(
          Map.entry("The target trusts its root path.*", Note.Topic.TRUSTED_ROOT),
          Map.entry("Nothing was raced.*", Note.Topic.NOTHING_RACED),
          Map.entry(
              "Not (tried|raced).*|.*\\b(was|were) not (tested|attacked).*", Note.Topic.UNTESTED));

  private NoteTopics() {}

  static ScenarioReport add(ScenarioReport scenario) {
    return scenario.saying(
        scenario.notes().stream().map(NoteTopics::of).toList(),
        scenario.reasons().stream().map(NoteTopics::of).toList());
  }

  private static Note of(String text) {
    Matcher limit = LIMIT.matcher(text);
    if (limit.matches()) {
      return new Note(
          Note.Topic.LIMIT, text, List.of(limit.group(2)), Integer.parseInt(limit.group(1)));
    }
    return WORDINGS.stream()
        .filter(wording -> text.matches("(?s)" + wording.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(Note.Topic.OTHER)
        .note(text);
  }
}
