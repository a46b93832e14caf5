package dev.swaprace.oracle;

import dev.swaprace.AtOnce;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Verdict;
import java.util.List;
import java.util.Set;

/**
 * Count the guards and windows that a suite's shorter search misses, for benchmarks/run. Takes the
 * seed and the range of programs.
 */
@SuppressWarnings("SystemOut")
public final class SuiteComparison {
  private SuiteComparison() {}

  /** A link that is only followed would make most programs red, and hide what is missed. */
  private static ScenarioDefinition following(Program program) {
    return ScenarioDefinition.of(
        GeneratedScenarios.of("generated", program)
            .with("follows-links", "**")
            .with("moves", "symlink, restore, squat, move-out, tamper, exdev, toggle"));
  }

  private static boolean isRedAlone(Program program) {
    return Search.run(following(program), Progress.NONE).verdict() == Verdict.RED;
  }

  private static boolean isRedInSuite(Program program) {
    SuiteMemory memory = new SuiteMemory(true, false, any -> true);
    return Search.run(
                following(program), new AtOnce(() -> memory.turn(false, Set.of())), Progress.NONE)
            .verdict()
        == Verdict.RED;
  }

  public static void main(String[] arguments) {
    int from = Integer.parseInt(arguments[1]);
    List<Program> programs =
        Grammar.drawWithHabits(Long.parseLong(arguments[0]), Integer.parseInt(arguments[2]));
    int reached = 0;
    int red = 0;
    int missed = 0;
    for (int number = from; number < programs.size(); number++) {
      Program program = programs.get(number);
      if (new BruteForce(program, "/s").makesItsUse()) {
        reached++;
        if (isRedInSuite(program)) {
          red++;
        } else if (isRedAlone(program)) {
          missed++;
          System.err.println(number + ": " + program);
        }
      }
    }
    System.out.printf("| %d to %d | %d | %d | %d |%n", from, programs.size(), reached, red, missed);
    System.exit(missed == 0 ? 0 : 1);
  }
}
