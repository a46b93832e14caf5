package dev.swaprace.internal.model.secret;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Excerpt;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.json.Records;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Mask every text in a tree of records. A component that is not named here is masked as free text,
 * so a new one is safe from the start.
 */
final class Texts implements Records.Change {
  /** Swaprace's own words and digests, and where the project lies. */
  private static final Set<String> OWN =
      Set.of(
          "cause",
          "former",
          "bug",
          "ties",
          "spot",
          "key",
          "rank",
          "state",
          "date",
          "commit",
          "seed",
          "move",
          "moves",
          "verb",
          "rule",
          "title",
          "fix",
          "here",
          "directory",
          "path",
          "machine",
          "failOn");

  private static final Set<String> REMARKS = Set.of("notes", "reasons", "reason");

  /** What a replay goes by. */
  private static final Set<Class<?>> NAMES =
      Set.of(
          EntryName.class,
          Schedule.Action.class,
          Schedule.Addition.class,
          Example.Test.class,
          Frame.class);

  private static final Pattern THROWN = Pattern.compile("\\w+: ");

  private final Secrets secrets;
  private final Map<String, String> free = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();

  Texts(Secrets secrets) {
    this.secrets = secrets;
  }

  @Override
  public @Nullable Object of(Class<?> owner, String key, Object value) {
    if (OWN.contains(key)
        || (key.equals("id") && owner != Example.Test.class)
        || (key.equals("findings") && owner == Coverage.Cell.class)) {
      return value;
    }
    if (!(value instanceof String text)) {
      return null;
    }
    if (REMARKS.contains(key) || owner == Note.class) {
      return secrets.inRemark(text);
    }
    if (key.equals("effect") && THROWN.matcher(text).lookingAt()) {
      return secrets.inQuote(text);
    }
    if (owner == ScenarioReport.class || owner == Origin.Check.class || key.equals("assertions")) {
      return secrets.inTitle(text);
    }
    if (NAMES.contains(owner)) {
      return names.computeIfAbsent(text, name -> secrets.in(name, Credentials.Context.NAME));
    }
    return owner == Excerpt.class
        ? secrets.in(text, Credentials.Context.CODE)
        : free.computeIfAbsent(text, words -> secrets.in(words, Credentials.Context.TEXT));
  }
}
