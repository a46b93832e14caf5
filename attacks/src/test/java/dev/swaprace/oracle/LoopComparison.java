package dev.swaprace.oracle;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.util.List;
import java.util.stream.Stream;

/**
 * Compare the reduced search with the exhaustive one, for benchmarks/run. Takes the seed and the
 * range of loops.
 */
@SuppressWarnings("SystemOut")
public final class LoopComparison {
  private LoopComparison() {}

  public static void main(String[] arguments) {
    int from = Integer.parseInt(arguments[1]);
    List<Loop> loops = Loop.draw(Long.parseLong(arguments[0]), Integer.parseInt(arguments[2]));
    int green = 0;
    int reducedRuns = 0;
    int exhaustiveRuns = 0;
    int otherVerdict = 0;
    int otherFindings = 0;
    for (int number = from; number < loops.size(); number++) {
      ScenarioReport reduced = loops.get(number).search(false);
      ScenarioReport exhaustive = loops.get(number).search(true);
      green += exhaustive.verdict() == Verdict.GREEN ? 1 : 0;
      reducedRuns += reduced.schedules();
      exhaustiveRuns += exhaustive.schedules();
      otherVerdict += reduced.verdict() == exhaustive.verdict() ? 0 : 1;
      if (!Loop.outcome(reduced).equals(Loop.outcome(exhaustive))) {
        otherFindings++;
        System.err.println(number + ": " + loops.get(number));
        printExtra("reduced", reduced, exhaustive);
        printExtra("exhaustive", exhaustive, reduced);
      }
    }
    System.out.println(
        Stream.of(
                from + " to " + loops.size(),
                green,
                reducedRuns,
                exhaustiveRuns,
                otherVerdict,
                otherFindings)
            .map(String::valueOf)
            .collect(joining(" | ", "| ", " |")));
    System.exit(otherFindings == 0 ? 0 : 1);
  }

  private static void printExtra(String name, ScenarioReport report, ScenarioReport other) {
    report.findings().stream()
        .filter(
            finding -> other.findings().stream().noneMatch(each -> each.id().equals(finding.id())))
        .forEach(
            finding ->
                System.err.println(
                    "  only "
                        + name
                        + ": "
                        + finding.severity()
                        + " "
                        + finding.title()
                        + " ("
                        + finding.timing()
                        + ") by "
                        + finding.example().schedule().label()));
  }
}
