package dev.swaprace.oracle;

import dev.swaprace.AtOnce;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.explore.Answer;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Verdict;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Count how the verdicts on some programs compare with their truths. */
final class Tally {
  private static final int TRICKS = 3;
  private static final int MOST_TRICKS = 5;

  int safe;
  int racy;

  /** Those among the racy that take more than three moves. */
  int deep;

  final List<Program> falseGreens = new ArrayList<>();
  final List<Program> falseReds = new ArrayList<>();
  final List<Program> inconclusive = new ArrayList<>();

  static Optional<String> attackOn(Program program) {
    return new BruteForce(program, "/s").attack(TRICKS);
  }

  /**
   * The search can make more moves than three. Where it says red and three find nothing, the brute
   * force goes as deep.
   */
  static boolean isRacy(Program program, Verdict verdict) {
    return new BruteForce(program, "/s")
        .attack(verdict == Verdict.RED ? MOST_TRICKS : TRICKS)
        .isPresent();
  }

  /** Enter a program, and say whether its verdict is right. */
  boolean enter(Program program, boolean fallsToThree, Verdict verdict) {
    boolean isRacy = fallsToThree || (verdict == Verdict.RED && isRacy(program, verdict));
    deep += isRacy && !fallsToThree ? 1 : 0;
    safe += isRacy ? 0 : 1;
    racy += isRacy ? 1 : 0;
    boolean right = verdict == (isRacy ? Verdict.RED : Verdict.GREEN);
    if (!right) {
      (verdict == Verdict.INCONCLUSIVE ? inconclusive : isRacy ? falseGreens : falseReds)
          .add(program);
    }
    return right;
  }

  /**
   * Cut a program that is judged wrongly down until no part can go, and describe it with its truth.
   */
  static String shrink(Program program, Function<Program, Verdict> judge) {
    Verdict wrong = judge.apply(program);
    boolean isRacy = isRacy(program, wrong);
    return program
        .smaller()
        .filter(
            smaller ->
                new BruteForce(smaller, "/s").works()
                    && judge.apply(smaller) == wrong
                    && isRacy(smaller, wrong) == isRacy)
        .findFirst()
        .map(smaller -> shrink(smaller, judge))
        .orElseGet(() -> wrong + " for " + program + ": " + attackOn(program).orElse("safe"));
  }

  List<Program> wrong() {
    return Stream.of(falseGreens, falseReds, inconclusive).flatMap(List::stream).toList();
  }

  /** Search a program up to its first error. */
  static Verdict search(Program program) {
    return search(program, EnumSet.allOf(Answer.class));
  }

  /** Do the same as for one test of a suite, which leaves out much more. */
  static Verdict searchInSuite(Program program) {
    return Search.run(
            ScenarioDefinition.of(GeneratedScenarios.of("generated", program)),
            new AtOnce(() -> new SuiteMemory(true, false, any -> true).turn(false, Set.of())),
            (done, planned, errors) -> errors == 0)
        .verdict();
  }

  static Verdict search(Program program, Set<Answer> answers) {
    return report(program, answers).verdict();
  }

  static ScenarioReport report(Program program, Set<Answer> answers) {
    return Search.run(
        ScenarioDefinition.of(GeneratedScenarios.of("generated", program)),
        answers,
        (done, planned, errors) -> errors == 0);
  }
}
