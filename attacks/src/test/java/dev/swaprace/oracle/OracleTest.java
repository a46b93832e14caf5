package dev.swaprace.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.Bulk;
import dev.swaprace.internal.explore.Answer;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compare the search with a brute-force attacker, on programs that nobody chose. benchmarks/run
 * does so for 10,000.
 */
@Tag("slow")
class OracleTest {
  private static final int PROGRAMS = Bulk.or(100, 200);
  private static final int KINDS = 30;
  private static final int LOOPS = Bulk.or(2, 5);
  private static final Map<Long, List<Program>> DRAWN = new HashMap<>();
  private static final Map<Program, Boolean> RACY = new LinkedHashMap<>();

  @BeforeAll
  static void findTheTruth() {
    List<Program> programs = Grammar.draw(1, 10 * PROGRAMS);
    // Few programs check content and are otherwise safe, so the slice takes in later ones that
    // check it.
    Stream<Program> checkingContent =
        programs.stream()
            .filter(
                program ->
                    program.use() == Program.Use.READ
                        && !program.follows()
                        && program.pin() == Program.Pin.NOFOLLOW
                        && Stream.of(program.beforePin(), program.afterPin(), program.afterUse())
                            .flatMap(List::stream)
                            .anyMatch(check -> check.test() == Program.Test.CONTENT));
    Stream.concat(checkingContent, programs.stream().limit(PROGRAMS))
        .distinct()
        .forEach(program -> RACY.put(program, Tally.attackOn(program).isPresent()));
  }

  /** Each of these was once judged wrongly, for a reason of its own. */
  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({
    "1, 8026", "4, 498", "4, 1201", "5, 539", "5, 2098", "5, 4195", "5, 5985", "5, 6463", "5, 7499",
    "6, 2673", "6, 3408", "6, 3534", "6, 5746", "6, 8524", "21, 33", "21, 334", "21, 452"
  })
  void aRareProgramIsJudgedRightly(long seed, int number) {
    Program program = DRAWN.computeIfAbsent(seed, unused -> Grammar.draw(seed, 8600)).get(number);
    assertThat(Tally.search(program))
        .as("%s", program)
        .isEqualTo(Tally.attackOn(program).isPresent() ? Verdict.RED : Verdict.GREEN);
  }

  @Test
  void theSearchAgreesWithTheBruteForce() {
    Tally tally = new Tally();
    List<ScenarioReport> wrong = new ArrayList<>();
    RACY.forEach(
        (program, racy) -> {
          ScenarioReport report = Tally.report(program, EnumSet.allOf(Answer.class));
          if (!tally.enter(program, racy, report.verdict())) {
            wrong.add(report);
          }
        });

    assertThat(
            tally.wrong().stream()
                .limit(5)
                .map(program -> Tally.shrink(program, each -> Tally.search(each))))
        .as(() -> "The first wrong report: " + wrong.get(0))
        .isEmpty();
    assertThat(List.of(tally.safe, tally.racy)).allMatch(count -> count >= PROGRAMS / 4);
  }

  @Test
  void aSuitesSearchLosesNoRaceOnALineThatItsTestReaches() {
    List<Program> reached =
        RACY.keySet().stream()
            .filter(program -> RACY.get(program) && new BruteForce(program, "/s").makesItsUse())
            .toList();
    assertThat(reached)
        .hasSizeGreaterThan(PROGRAMS / 5)
        .allMatch(program -> Tally.searchInSuite(program) == Verdict.RED);
  }

  @ParameterizedTest
  @CsvSource({"91, 662, false", "91, 837, false", "93, 445, true", "1201, 1580, true"})
  @Tag("bulk")
  void aRareOrdinaryProgramIsRed(long seed, int number, boolean inSuite) {
    Program program = Grammar.drawWithHabits(seed, number + 1).get(number);
    assertThat(Tally.attackOn(program)).isPresent();
    assertThat(inSuite ? Tally.searchInSuite(program) : Tally.search(program))
        .isEqualTo(Verdict.RED);
  }

  @Test
  void theKindOfCauseAgreesWithTheBruteForce() {
    List<KindComparison.Answers> answers =
        Grammar.drawWithHabits(11, KINDS).stream().map(KindComparison.Answers::of).toList();
    assertThat(answers).filteredOn(each -> !each.agree()).isEmpty();
    assertThat(answers).map(KindComparison.Answers::judged).contains(Truth.Kind.values());
  }

  @Test
  @Tag("bulk")
  void theReducedSearchFindsWhatTheExhaustiveOneDoesInLoops() {
    int represented = 0;
    for (Loop loop : Loop.draw(1, LOOPS)) {
      ScenarioReport reduced = loop.search(false);
      represented += reduced.coverage().represented();
      assertThat(Loop.outcome(reduced)).as("%s", loop).isEqualTo(Loop.outcome(loop.search(true)));
    }
    assertThat(represented).isPositive();
  }

  /**
   * Each is needed by some program. OtherWaysInTest has programs for the rows that are not here.
   */
  static List<Answer> rows() {
    return Bulk.or(
        List.of(Answer.REAL_AGAIN),
        List.of(
            Answer.MOVE,
            Answer.CHANGED_CONTENT,
            Answer.OTHER_KIND,
            Answer.OTHER_DEVICE,
            Answer.REAL_AGAIN,
            Answer.SAME_DECOY,
            Answer.OTHER_DECOY,
            Answer.FITTED_DECOY,
            Answer.OTHER_SPELLING));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void theComparisonFailsWithout(Answer row) {
    Set<Answer> rest = EnumSet.complementOf(EnumSet.of(row));
    assertThat(
            RACY.keySet().stream()
                .filter(RACY::get)
                .filter(program -> Tally.search(program, rest) == Verdict.GREEN)
                .findFirst())
        .isPresent();
  }
}
