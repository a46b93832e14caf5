package dev.swaprace.internal.render;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.compare.Comparison.Change;
import dev.swaprace.internal.compare.Comparison.Status;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Word a comparison, with the findings that fail a run first and the flags apart. The text is raw.
 */
final class ComparisonWords {
  /** Sort changes by what they mean for a run. */
  enum Part {
    RED("Causes"),
    ACCEPTED("Accepted findings"),
    ALLOWED("Allowed findings"),
    WARNING("Warnings"),
    FLAG("Audit flags");

    final String heading;

    Part(String heading) {
      this.heading = heading;
    }

    static Part of(Change change) {
      return change.isRed()
          ? RED
          : change.isFlag()
              ? FLAG
              : Stream.of(change.before(), change.after()).anyMatch("ACCEPTED"::equals)
                  ? ACCEPTED
                  : Stream.of(change.before(), change.after()).anyMatch("ALLOWED"::equals)
                      ? ALLOWED
                      : WARNING;
    }
  }

  private ComparisonWords() {}

  static Heading heading(Comparison comparison) {
    return Heading.of(comparison.verdict(), comparison.after());
  }

  static Heading heading(@Nullable ScenarioReport scenario) {
    return scenario == null ? new Heading("ABSENT", "ABSENT", "") : Heading.of(scenario);
  }

  static Map<Part, List<Change>> parts(List<Change> changes) {
    return changes.stream().collect(groupingBy(Part::of, TreeMap::new, toList()));
  }

  /** A flag was never shown to do harm, so that it is gone fixes nothing. */
  static String status(Change change) {
    return change.isFlag() && change.status() == Status.FIXED ? "GONE" : change.status().label();
  }

  static String describe(Change change) {
    return change.isRed() && change.finding().flaw() != null
        ? CauseTitle.of(change.finding())
        : Phrases.headline(change.finding()) + " at " + change.finding().site().label();
  }

  /** Give the reason for which a finding is accepted or is only a warning; or nothing. */
  static String reason(Comparison.Pair pair, Change change) {
    Finding finding = change.finding();
    if (finding.accepted() != null) {
      return "Accepted: " + finding.accepted();
    }
    ScenarioReport later = pair.after();
    String why =
        later == null || change.after().equals("-") ? "" : WarningWords.why(later, finding);
    return why.isEmpty() ? "" : "Only a warning: " + why;
  }

  /** Give the first reason why a comparison is inconclusive; or nothing. */
  static String whyInconclusive(Comparison comparison) {
    return comparison.verdict() != Verdict.INCONCLUSIVE
        ? ""
        : Stream.concat(
                comparison.reasons().stream(),
                comparison.scenarios().stream().flatMap(pair -> pair.doubts().stream()))
            .findFirst()
            .map(doubt -> "Not proved: " + doubt)
            .orElse("");
  }

  static String transition(Comparison.Pair pair) {
    return "was " + heading(pair.before()).text() + ", now " + heading(pair.after()).text();
  }

  /** Say what became of the causes that failed the earlier run, and what newly fails the later. */
  static String summary(Comparison comparison) {
    List<Change> red =
        comparison.rows().stream().filter(change -> change.before().equals("RED")).toList();
    StringJoiner open = new StringJoiner(", ", " (", ")").setEmptyValue("");
    add(open, count(red, change -> change.after().equals("ACCEPTED")), "now accepted");
    add(open, count(red, change -> change.after().equals("ALLOWED")), "now allowed");
    add(
        open,
        count(red, change -> change.after().equals("WARNING") || change.after().equals("AUDIT")),
        "now only with a warning");
    StringJoiner words = new StringJoiner(", ");
    words.add(
        red.isEmpty()
            ? "no failing cause before"
            : count(red, Status.FIXED) + " of " + Text.count(red.size(), "cause") + " fixed");
    if (!red.isEmpty()) {
      words.add(count(red, Status.STILL_OPEN) + " still open" + open);
    }
    words.add(Text.count(count(comparison.rows(), Change::isNewlyRed), "new cause"));
    add(words, count(red, Status.NOT_RETESTED), "not retested");
    long doubtful =
        comparison.scenarios().stream().filter(pair -> !pair.doubts().isEmpty()).count();
    return words
        + (doubtful > 0 && (!comparison.gatesOnNew() || comparison.verdict() != Verdict.GREEN)
            ? "; " + Text.count(doubtful, "scenario") + " not proved"
            : "");
  }

  /** Count what failed neither run, a line for each part. */
  static List<String> others(Comparison comparison) {
    List<String> lines = new ArrayList<>();
    parts(comparison.rows())
        .forEach(
            (part, changes) -> {
              StringJoiner counts = new StringJoiner(", ", part.heading + ": ", "");
              changes.stream()
                  .collect(groupingBy(ComparisonWords::status, TreeMap::new, counting()))
                  .forEach((status, count) -> add(counts, count, status.toLowerCase(Locale.ROOT)));
              if (part != Part.RED) {
                lines.add(counts.toString());
              }
            });
    return lines;
  }

  private static long count(List<Change> changes, Status status) {
    return count(changes, change -> change.status() == status);
  }

  private static long count(List<Change> changes, Predicate<Change> counted) {
    return changes.stream().filter(counted).count();
  }

  private static void add(StringJoiner words, long count, String what) {
    if (count > 0) {
      words.add(count + " " + what);
    }
  }
}
