package dev.swaprace.internal.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.render.ComparisonFiles;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.render.Samples;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ComparisonTest {
  private static final Report BEFORE =
      Samples.report(Samples.scenario("s", Samples.error("a"), Samples.error("b")));

  private static ScenarioReport covering(
      Coverage.Mode mode,
      Reach reach,
      int depth,
      List<String> moves,
      List<String> trusted,
      int shards) {
    return Samples.scenario(
        "s",
        new Coverage(
            mode,
            reach,
            depth,
            moves,
            trusted,
            FailOn.parse("error"),
            4,
            1,
            shards,
            null,
            List.of(),
            0),
        List.of());
  }

  static Stream<Object[]> weakerRuns() {
    ScenarioReport green = Samples.scenario("s");
    List<String> moves = green.coverage().moves();
    List<String> none = List.of();
    Coverage.Mode search = Coverage.Mode.SEARCH;
    return Stream.of(
        new Object[] {"vanished", Samples.scenario("other")},
        new Object[] {
          "inconclusive: The budget ended.", green.with(List.of(), List.of("The budget ended."))
        },
        new Object[] {
          "weaker reach: contents, was root", covering(search, Reach.CONTENTS, 2, moves, none, 1)
        },
        new Object[] {"lower depth", covering(search, Reach.ROOT, 1, moves, none, 1)},
        new Object[] {
          "moves left out: symlink", covering(search, Reach.ROOT, 2, List.of("fifo"), none, 1)
        },
        new Object[] {
          "newly trusted: old/**", covering(search, Reach.ROOT, 2, moves, List.of("old/**"), 1)
        },
        new Object[] {"a part of 3 shards", covering(search, Reach.ROOT, 2, moves, none, 3)},
        new Object[] {"ran as fuzz", covering(Coverage.Mode.FUZZ, Reach.ROOT, 2, moves, none, 1)},
        new Object[] {
          "newly allowed",
          Samples.from(green, green.origin(), Map.of("allow", List.of("delete:**")))
        },
        new Object[] {
          "no move fired",
          new ScenarioReport(
              "s",
              "",
              Verdict.GREEN,
              2,
              0,
              none,
              none,
              List.of(),
              green.coverage(),
              green.origin(),
              Map.of())
        });
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("weakerRuns")
  void aWeakerRunFixesNothing(String doubt, ScenarioReport after) {
    Comparison comparison = Comparison.of(BEFORE, Samples.report(after));
    assertThat(ComparisonFiles.console(comparison, Path.of("page")))
        .contains(
            doubt, "INCONCLUSIVE: 0 of 1 cause fixed, 0 still open, 0 new causes, 1 not retested");
  }

  private static ScenarioReport representing(String entry, int planned, Finding... findings) {
    Coverage usual = Samples.scenario("s").coverage();
    Coverage.Row row =
        new Coverage.Row(
            "open",
            entry,
            "A.java:1",
            List.of(new Coverage.Cell(new EntryName(entry), planned, planned, 0, 0, 1 - planned)));
    return Samples.scenario(
        "s",
        new Coverage(
            usual.mode(),
            usual.reach(),
            usual.depth(),
            usual.moves(),
            usual.trusted(),
            usual.failOn(),
            4,
            1,
            1,
            null,
            List.of(row),
            9),
        List.of(),
        findings);
  }

  private static long fixed(ScenarioReport before, ScenarioReport after) {
    return Comparison.of(Samples.report(before), Samples.report(after))
        .count(Comparison.Status.FIXED);
  }

  @Test
  void aCallThatIsNowOnlyRepresentedIsNotRetested() {
    ScenarioReport tried = Samples.scenario("s", Samples.error("a"));

    assertThat(fixed(tried, representing("old", 0))).isZero();
    assertThat(fixed(tried, representing("old", 1))).isOne();
    assertThat(fixed(representing("old", 1, Samples.error("a")), representing("old", 0))).isOne();
  }

  @Test
  void aReducedRunProvesLessThanAnExhaustiveOne() {
    ScenarioReport red = Samples.scenario("s", Samples.error("a"));
    ScenarioReport exhaustive =
        Samples.from(red, red.origin(), Map.of("exhaustive", List.of("true")));

    assertThat(fixed(exhaustive, representing("old", 1))).isZero();
    assertThat(fixed(exhaustive, Samples.scenario("s"))).isOne();
  }

  @Test
  void anEqualRunWithoutTheFindingsIsGreen() {
    Comparison comparison = Comparison.of(BEFORE, Samples.report(Samples.scenario("s")));
    assertThat(comparison.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(comparison.count(Comparison.Status.FIXED)).isEqualTo(2);
  }

  @Test
  void findingsAreFixedStillOpenOrNew() {
    Comparison comparison =
        Comparison.of(
            BEFORE, Samples.report(Samples.scenario("s", Samples.error("b"), Samples.error("c"))));
    assertThat(comparison.verdict()).isEqualTo(Verdict.RED);
    assertThat(comparison.scenarios().get(0).changes())
        .map(change -> change.finding().cause() + " " + change.status())
        .containsExactly("c NEW", "b STILL_OPEN", "a FIXED");
  }

  @Test
  void eachCauseOfASuiteIsJudgedByItsOwnLine() {
    assertThat(Samples.everyState().rows())
        .filteredOn(Comparison.Change::isRed)
        .map(row -> row.finding().cause() + " " + row.status())
        .containsExactly("fresh NEW", "open STILL_OPEN", "lost NOT_RETESTED", "fixed FIXED");
  }

  @Test
  void aChangeFailsOnlyOnWhatIsNewOrNotProved() {
    List<Suite.Reached> both =
        List.of(
            Samples.reached("a", 1, Suite.State.RACED), Samples.reached("b", 2, Suite.State.RACED));
    Report one = Samples.report(Samples.suite(both, List.of(), Samples.in("a")));
    Report two = Samples.report(Samples.suite(both, List.of(), Samples.in("a"), Samples.in("b")));
    Report untested = Samples.report(Samples.suite(both.subList(0, 1), List.of(), Samples.in("a")));

    assertThat(Comparison.of(two, one).byWhatIsNew().verdict()).isEqualTo(Verdict.GREEN);
    assertThat(Comparison.of(one, two).byWhatIsNew().verdict()).isEqualTo(Verdict.RED);
    assertThat(Comparison.of(two, untested).byWhatIsNew().verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void aFlagThatAFindingProvesIsNotListed() {
    Finding flag = Samples.finding("f", Harm.AUDIT, Severity.WARNING, "old");
    Report both = Samples.report(Samples.scenario("s", Samples.error("a"), flag));

    assertThat(ComparisonFiles.console(Comparison.of(both, both), Path.of("page")))
        .doesNotContain(flag.id());
  }

  @Test
  void anAcceptedFindingIsStillOpen() {
    Report after = Samples.report(Samples.scenario("s", Samples.error("a").withAccepted("fine")));
    assertThat(ComparisonFiles.console(Comparison.of(BEFORE, after), Path.of("page")))
        .containsPattern("STILL OPEN +\\w+ +RED +ACCEPTED")
        .contains("Accepted: fine", "0 of 1 cause fixed, 1 still open (1 now accepted), 0 new");
  }

  @Test
  void aGreenScenarioThatVanishedIsNotPassedOver() {
    Report before = Samples.report(Samples.scenario("a"), Samples.scenario("b"));
    assertThat(Comparison.of(before, Samples.report(Samples.scenario("a"))).verdict())
        .isEqualTo(Verdict.INCONCLUSIVE);
  }

  @ParameterizedTest
  @CsvSource({
    "true,no,NOT_RETESTED",
    "yes,Off,NOT_RETESTED",
    "on,FALSE,NOT_RETESTED",
    "true,yes,FIXED",
    "no,false,FIXED"
  })
  void aSwitchCountsByItsMeaning(String before, String after, Comparison.Status status) {
    ScenarioReport red = Samples.scenario("s", Samples.error("c"));
    Comparison comparison =
        Comparison.of(
            Samples.report(Samples.from(red, red.origin(), Map.of("strict-root", List.of(before)))),
            Samples.report(
                Samples.from(
                    Samples.scenario("s"), red.origin(), Map.of("strict-root", List.of(after)))));
    assertThat(comparison.count(status)).isOne();
  }

  @Test
  void checksOfOneNameAreComparedEachWithItsOwn(@TempDir Path out) throws IOException {
    ScenarioReport red = Samples.scenario("s", Samples.error("c"));
    ScenarioReport first =
        Samples.scenario("s").from(red.origin().with(new Origin.Check("", false)));
    ScenarioReport second = red.from(red.origin().with(new Origin.Check("check 2", false)));
    assertThat(
            Comparison.of(Samples.report(first, second), Samples.report(first))
                .count(Comparison.Status.NOT_RETESTED))
        .isOne();
    Comparison withOlder =
        StoredReports.compare(
            Files.writeString(out.resolve("before.json"), ReportJson.write(Samples.report(red))),
            Files.writeString(
                out.resolve("after.json"), ReportJson.write(Samples.report(first, second))));
    assertThat(withOlder.scenarios())
        .singleElement()
        .satisfies(
            pair ->
                assertThat(pair.changes())
                    .extracting(Comparison.Change::status)
                    .containsExactly(Comparison.Status.STILL_OPEN));
  }

  private static Report withNoLine(String cause) {
    Site site =
        Site.of(List.of(), new Site.Command("rm", "unlink, absolute", null, "It is stripped."));
    Finding.Identity identity =
        new Finding.Identity(null, cause, List.of("tie"), "every such call on <root>/old", null);
    Finding like = Samples.error(cause);
    return Samples.report(
        Samples.scenario(
            "rm --password=<withheld>",
            new Finding(
                like.id(),
                cause,
                like.harm(),
                like.severity(),
                like.timing(),
                null,
                like.title(),
                like.cwe(),
                1,
                site,
                like.needs(),
                like.fix(),
                List.of(),
                like.example(),
                null,
                identity,
                like.judgement())));
  }

  @Test
  void aFindingWithNoLineIsNotFixedByAnotherSecretInItsId() {
    assertThat(Comparison.of(withNoLine("a"), withNoLine("b")).changes())
        .extracting(Comparison.Change::status)
        .containsExactly(Comparison.Status.STILL_OPEN);
  }

  @Test
  void anotherInputRetestsNothing() {
    ScenarioReport red = Samples.scenario("s", Samples.error("c"));
    Comparison comparison =
        Comparison.of(
            Samples.report(Samples.from(red, red.origin(), Map.of("stdin-text", List.of("a")))),
            Samples.report(
                Samples.from(
                    Samples.scenario("s"), red.origin(), Map.of("stdin", List.of("/dev/null")))));
    assertThat(comparison.count(Comparison.Status.NOT_RETESTED)).isOne();
  }
}
