package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.catalogue.DeepBugs;
import dev.swaprace.internal.catalogue.FixedVersions;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.systems.Defence;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FuzzerTest {
  private static ScenarioReport fuzz(Scenario scenario, int seed, int runs) {
    return Search.fuzz(
        ScenarioDefinition.of(
            scenario.with("seed", "" + seed).with("runs", "" + runs).with("budget", "10m")),
        Progress.NONE);
  }

  @ParameterizedTest
  @EnumSource
  void aDeepBugIsFoundAndShrunkByTheFuzzer(DeepBugs bug) {
    boolean followsFromTheTrace =
        Set.of(
                DeepBugs.TWO_ENTRIES,
                DeepBugs.RETRY_LOOP,
                DeepBugs.THREE_MOVES,
                DeepBugs.STALE_FILE,
                DeepBugs.VANISHING_FILE)
            .contains(bug);
    assertThat(Search.run(ScenarioDefinition.of(bug.scenario()), Progress.NONE).verdict())
        .isEqualTo(followsFromTheTrace ? Verdict.RED : Verdict.GREEN);

    ScenarioReport report =
        Search.fuzz(
            ScenarioDefinition.of(bug.scenario().with("seed", "1").with("runs", "5000")),
            (done, planned, errors) -> errors == 0);
    assertThat(DeepBugs.smallest(report)).isEqualTo(bug.minimum);
  }

  @Test
  void theSameSeedGivesTheSameFindingsWhateverTheJobs() {
    ScenarioReport one = fuzz(DeepBugs.RETRY_LOOP.scenario(), 7, 600);
    ScenarioReport two = fuzz(DeepBugs.RETRY_LOOP.scenario().with("jobs", "2"), 7, 600);
    assertThat(one.verdict()).isEqualTo(Verdict.RED);
    Function<ScenarioReport, List<String>> summary =
        report ->
            report.findings().stream()
                .map(finding -> finding.id() + finding.count() + finding.example().schedule())
                .toList();
    assertThat(summary.apply(two)).isEqualTo(summary.apply(one));
    assertThat(two.coverage().sample()).isEqualTo(one.coverage().sample());
  }

  @Test
  void theFixedVersionsSurviveASampleThatSaysItIsOne() {
    Map<String, Scenario.Body> fixed = new TreeMap<>(FixedVersions.systems(Defence.all()));
    fixed.putAll(FixedVersions.safeDir());
    fixed.forEach(
        (name, body) -> {
          ScenarioReport report = fuzz(Scenario.of(name, body), 1, 200);
          assertThat(report.verdict()).as("%s", report).isEqualTo(Verdict.GREEN);
          assertThat(report.coverage().mode()).isEqualTo(Coverage.Mode.FUZZ);
          assertThat(report.coverage().sample().traces()).isBetween(3, 201);
        });
  }

  @Test
  void aSavedFindingIsReplayedAndSaysWhenItsCallIsGone(@TempDir Path saved) {
    Scenario buggy = DeepBugs.EXDEV_FALLBACK.scenario().with("saved", saved.toString());
    assertThat(fuzz(buggy.with("save", "true"), 1, 500).verdict()).isEqualTo(Verdict.RED);
    assertThat(Search.run(ScenarioDefinition.of(buggy), Progress.NONE).verdict())
        .as("the search alone passes it")
        .isEqualTo(Verdict.RED);

    Scenario rewritten =
        Scenario.of(
                "EXDEV_FALLBACK",
                box -> box.race(() -> Files.writeString(box.root().resolve("other"), "")))
            .with("saved", saved.toString());
    ScenarioReport report = fuzz(rewritten, 1, 1);
    assertThat(report.notes()).anyMatch(note -> note.contains("no longer applies"));
    assertThat(report.schedules()).isGreaterThan(5);
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
  }

  @Test
  void aSavedFindingThatIsBrokenOrLeadsOutIsRefused(@TempDir Path saved) throws IOException {
    ScenarioDefinition definition =
        ScenarioDefinition.of(DeepBugs.STALE_FILE.scenario().with("saved", saved.toString()));
    Files.writeString(saved.resolve("a.json"), "{\"formatVersion\": 1, \"scenario\": \"STALE");
    assertThatThrownBy(() -> Search.run(definition, Progress.NONE))
        .hasMessageContaining("a.json is not a whole saved finding");
    Files.writeString(
        saved.resolve("a.json"),
        """
        {"formatVersion": 1, "scenario": "STALE_FILE", "id": "a", "title": "t",
         "schedule": {"actions": [{"move": "remove", "variant": "", "entry": "../../x", "before": null}], "additions": []}}\
        """);
    assertThatThrownBy(() -> Search.run(definition, Progress.NONE))
        .hasMessageContaining("not a name inside the root");
  }

  @Test
  void anAssertionThatAGeneratedFixtureAloneBreaksIsNoFinding() {
    assertThat(
            fuzz(
                    Scenario.of(
                            "strict",
                            box -> {
                              box.race(() -> Files.exists(box.root().resolve("a")));
                              assertThat(box.root()).isEmptyDirectory();
                            })
                        .with("reach", "contents"),
                    1,
                    200)
                .verdict())
        .isEqualTo(Verdict.GREEN);
  }
}
