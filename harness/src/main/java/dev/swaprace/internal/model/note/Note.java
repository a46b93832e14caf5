package dev.swaprace.internal.model.note;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.system.json.Implied;
import dev.swaprace.internal.system.text.Text;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Hold a note or a reason. Code goes by its topic and never by its text, so that can be reworded.
 *
 * @param items what it lists, for a topic whose notes are added up
 * @param count how many schedules it is about, for a limit
 */
public record Note(Topic topic, String text, List<String> items, @Implied int count) {
  private static final int MAX_LISTED = 10;

  /** Name the topics that code acts on. */
  public enum Topic {
    OTHER,
    /** Some code was not attacked. */
    UNTESTED,
    /** A limit kept schedules from being tried. */
    LIMIT,
    /** Calls left the root, and no harm was shown. */
    ESCAPES,
    TRUSTED_ROOT,
    /** The target trusts the path of the root's parent, or of another territory. */
    TRUSTED_PLACE,
    /** Files are deleted when the JVM ends. */
    AT_EXIT,
    /** A run under attack was still polling at its time-out. */
    WAITING,
    /** A test has made a file in the temp directory that another user might have made. */
    NAME_TAKEN,
    /** The target tried to change something outside its sandbox. */
    REFUSED,
    UNCONFINED,
    REPLAY,
    /** A harm did not come back when it was replayed. */
    UNCONFIRMED,
    /** A line that the tests reach was not raced. */
    LINES_MISSED,
    /** The suite fails with no attack. */
    TESTS_FAIL,
    NOTHING_RACED,
    /** Some results come from the history. */
    REUSED;

    public Note note(String text) {
      return new Note(this, text, List.of(), 0);
    }
  }

  public static Note of(String text) {
    return Topic.OTHER.note(text);
  }

  /** Count the schedules with something that a limit has left out. */
  public static Note notTried(int schedules, String with) {
    return new Note(
        Topic.LIMIT,
        "Not tried: " + Text.count(schedules, "schedule") + " with " + with + ".",
        List.of(with),
        schedules);
  }

  /** List what calls did that left the root. */
  public static Note escapes(List<String> calls) {
    return new Note(
        Topic.ESCAPES,
        "Left the root, with no harm shown: "
            + calls.stream().limit(MAX_LISTED).collect(joining("; "))
            + (calls.size() > MAX_LISTED ? "; and " + (calls.size() - MAX_LISTED) + " more." : "."),
        calls,
        0);
  }

  /**
   * Join the notes of several parts of a search: each once, and those that count or list as one.
   */
  public static List<Note> sum(List<Note> notes) {
    Map<Object, Note> sums = new LinkedHashMap<>();
    for (Note note : notes) {
      switch (note.topic) {
        case LIMIT ->
            sums.merge(note.items, note, (a, b) -> notTried(a.count + b.count, a.items.get(0)));
        case ESCAPES ->
            sums.merge(
                note.topic,
                note,
                (a, b) ->
                    escapes(Stream.concat(a.items.stream(), b.items.stream()).distinct().toList()));
        default -> sums.putIfAbsent(note.text, note);
      }
    }
    return List.copyOf(sums.values());
  }

  public boolean isOfTrust() {
    return topic == Topic.TRUSTED_ROOT || topic == Topic.TRUSTED_PLACE;
  }

  /** Say whether it tells of something that the verdict does not cover. */
  public boolean isOfGap() {
    return topic == Topic.UNTESTED || topic == Topic.LIMIT || topic == Topic.AT_EXIT;
  }
}
