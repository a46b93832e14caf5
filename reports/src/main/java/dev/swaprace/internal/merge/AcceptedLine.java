package dev.swaprace.internal.merge;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hold one line that {@code swaprace accept} writes, as in {@code cause 3fa9c1d2,77ab01cd in
 * Cache.java evict: The directory is ours.}
 *
 * @param keys all that it accepts. Only these count, so nothing new hides behind it
 * @param place for the reader alone
 */
public record AcceptedLine(Kind kind, List<String> keys, String place, String reason) {
  private static final Pattern FORM =
      Pattern.compile(
          "(\\w+)\\s+(\\p{XDigit}{8}(?:\\s*,\\s*\\p{XDigit}{8})*)\\s+in\\s+(.*?):(?:\\s+(.*))?");

  /** Say what is accepted. */
  public enum Kind {
    CAUSE,
    /** A line of production code that was not raced. */
    LINE
  }

  /** Accept those findings of a cause that fail its run. */
  public static AcceptedLine of(Cause cause, FailOn failOn, String reason) {
    Site use = cause.use();
    return new AcceptedLine(
        Kind.CAUSE,
        cause.findings().stream()
            .filter(finding -> finding.fails(failOn) || finding.equals(cause.lead()))
            .map(Finding::spot)
            .distinct()
            .sorted()
            .toList(),
        use.users()
            .or(use::line)
            .map(frame -> frame.file() + " " + frame.function())
            .orElse(use.label()),
        reason);
  }

  /** Accept a line that was not raced, given all its sites. */
  public static AcceptedLine of(List<Suite.Reached> sites, String reason) {
    Suite.Reached first = sites.get(0);
    return new AcceptedLine(
        Kind.LINE,
        sites.stream().map(Suite.Reached::key).distinct().sorted().toList(),
        first.line().replaceFirst(":\\d+$", "")
            + first.functions().stream()
                .limit(1)
                .map(name -> " " + name.substring(name.indexOf('#') + 1))
                .collect(joining()),
        reason);
  }

  /** Say whether a line that starts with a word is one of these. */
  static boolean startsWith(String word) {
    return Stream.of(Kind.values()).anyMatch(kind -> Words.of(kind).equalsIgnoreCase(word));
  }

  /**
   * Read one.
   *
   * @param where the file and line, for a message
   */
  static AcceptedLine parse(String text, String where) {
    Matcher line = FORM.matcher(text);
    if (!line.matches()) {
      throw new UsageException(
          where
              + "this is not of the form \"cause KEYS in PLACE: REASON\". Delete the line, and run"
              + " swaprace accept again.");
    }
    String reason = Objects.requireNonNullElse(line.group(4), "");
    if (reason.matches("[#\\s]*")) {
      throw new UsageException(
          where + "this has no reason. Say after the colon why it is acceptable.");
    }
    return new AcceptedLine(
        Kind.valueOf(line.group(1).toUpperCase(Locale.ROOT)),
        List.of(line.group(2).toLowerCase(Locale.ROOT).split("\\s*,\\s*")),
        line.group(3),
        reason);
  }

  public String text() {
    return Words.of(kind)
        + " "
        + String.join(",", keys)
        + " in "
        + Text.printable(place).replaceAll(":(\\s|$)", "$1")
        + ": "
        + Text.printable(reason.strip().replaceAll("\\s+", " "));
  }
}
