package dev.swaprace.oracle;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Severity;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Compare the strongest kind of cause with the truth, for benchmarks/run. Takes the seed and the
 * range of programs.
 */
@SuppressWarnings("SystemOut")
public final class KindComparison {
  private static final int TRICKS = 3;
  private static final int MOST_TRICKS = 4;

  private KindComparison() {}

  /** Hold both answers for one program. */
  record Answers(Truth truth, Truth.Kind judged, String findings) {
    static Answers of(Program program) {
      ScenarioReport report =
          Search.run(
              ScenarioDefinition.of(
                  GeneratedScenarios.of("generated", program)
                      .with("follows-links", "**")
                      .with("moves", "symlink, restore, squat, move-out, tamper, exdev, toggle")),
              Progress.NONE);
      List<Finding> errors =
          report.findings().stream()
              .filter(finding -> finding.severity() == Severity.ERROR)
              .toList();
      Truth.Kind judged =
          errors.stream()
              .map(KindComparison::kindOf)
              .min(Comparator.naturalOrder())
              .orElse(Truth.Kind.SAFE);
      Truth truth = new Truth(program, TRICKS, Truth.Kind.HOLE);
      // The search can make more moves than three.
      return new Answers(
          judged.compareTo(truth.kind()) < 0 ? new Truth(program, MOST_TRICKS, judged) : truth,
          report.reasons().isEmpty() ? judged : null,
          errors.stream()
              .filter(finding -> kindOf(finding) == judged)
              .limit(1)
              .map(finding -> finding.harm() + " by " + finding.example().schedule().label())
              .collect(joining("", "", String.join(" ", report.reasons()))));
    }

    String fault() {
      if (judged == null) {
        return "inconclusive";
      }
      return judged == Truth.Kind.SAFE
          ? "green"
          : judged.compareTo(truth.kind()) < 0 ? "stronger" : "weaker";
    }

    boolean agree() {
      return judged == truth.kind();
    }
  }

  private static Truth.Kind kindOf(Finding finding) {
    return switch (finding.flaw()) {
      case HOLE_IN_GUARD -> Truth.Kind.HOLE;
      case DEFEATED_GUARD -> Truth.Kind.DEFEATED;
      case OPEN_WINDOW -> Truth.Kind.WINDOW;
      case TRUSTS_ENTRY, FOLLOWS_LINKS -> Truth.Kind.UNGUARDED;
    };
  }

  public static void main(String[] arguments) {
    int from = Integer.parseInt(arguments[1]);
    List<Program> programs =
        Grammar.drawWithHabits(Long.parseLong(arguments[0]), Integer.parseInt(arguments[2]));
    Map<String, Integer> counts = new LinkedHashMap<>();
    Stream.concat(
            Stream.of(Truth.Kind.values()).map(Enum::name),
            Stream.of("stronger", "weaker", "green", "inconclusive"))
        .forEach(column -> counts.put(column, 0));
    for (int number = from; number < programs.size(); number++) {
      Answers answers = Answers.of(programs.get(number));
      counts.merge(answers.truth().kind().name(), 1, Integer::sum);
      if (!answers.agree()) {
        counts.merge(answers.fault(), 1, Integer::sum);
        System.err.println(number + ": " + programs.get(number) + "\n  " + answers);
      }
    }
    System.out.println(
        counts.values().stream()
            .map(String::valueOf)
            .collect(joining(" | ", "| " + from + " to " + programs.size() + " | ", " |")));
    System.exit(
        counts.values().stream().mapToInt(count -> count).sum() == programs.size() - from ? 0 : 1);
  }
}
