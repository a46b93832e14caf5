package dev.swaprace.internal.model.options;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.system.json.Textual;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Say which findings fail a run.
 *
 * @param text severities, timings and harms, in a fixed order and separated by commas
 */
public record FailOn(String text) implements Textual {
  public static final FailOn ERROR = new FailOn("error");
  private static final FailOn WARNING = new FailOn("warning");

  private static final List<String> WORDS =
      Stream.<Enum<?>[]>of(Severity.values(), Timing.values(), Harm.values())
          .flatMap(Stream::of)
          .map(Words::of)
          .toList();

  public static FailOn parse(String list) {
    Set<String> given = new HashSet<>();
    for (String word : list.split(",", -1)) {
      if (!word.isBlank() && !WORDS.contains(Words.normal(word))) {
        throw Words.unknown("value of fail-on", word.strip(), WORDS);
      }
      given.add(Words.normal(word));
    }
    String text = WORDS.stream().filter(given::contains).collect(joining(","));
    if (text.isEmpty()) {
      throw Words.unknown("value of fail-on", list, WORDS);
    }
    return given.contains(WARNING.text) ? WARNING : new FailOn(text);
  }

  public boolean covers(Harm harm, Severity severity, Timing timing) {
    return names(Severity.WARNING)
        || names(harm)
        || (severity == Severity.ERROR && (names(severity) || names(timing)));
  }

  private boolean names(Enum<?> word) {
    return List.of(text.split(",")).contains(Words.of(word));
  }
}
