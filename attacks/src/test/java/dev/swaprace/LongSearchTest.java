package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stop early, and say how long a search takes. */
class LongSearchTest {
  private static final Scenario.Body TWO_BUGS =
      box -> {
        Path first = box.file("a", "old");
        IntStream.range(0, 3).forEach(number -> box.file("tree/" + number, "old"));
        box.race(
            () -> {
              Files.writeString(first, "new");
              Races.walkAndDelete(box.root().resolve("tree"));
            });
      };

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void failFastStopsAtAReplayedFinding(boolean fuzz) {
    Function<String, ScenarioReport> run =
        option ->
            fuzz
                ? Search.fuzz(
                    Races.definition(TWO_BUGS, option, "runs=200", "seed=1"), Progress.NONE)
                : Races.search(TWO_BUGS, option);
    ScenarioReport fast = run.apply("fail-fast=true");

    assertThat(fast.verdict()).isEqualTo(Verdict.RED);
    assertThat(fast.schedules()).isLessThan(run.apply("fail-fast=false").schedules() / 4);
    assertThat(fast.reasons()).singleElement().asString().contains("--fail-fast");
    assertThat(Races.errors(fast)).allMatch(finding -> finding.caveats().isEmpty());
  }

  @Test
  void failFastGoesOnPastWhatIsAcceptedOrNotExpected() {
    ScenarioDefinition definition = Races.definition(TWO_BUGS, "fail-fast=true");
    ScenarioReport pastAccepted =
        Search.run(
            definition,
            new Progress() {
              @Override
              public boolean update(int done, int planned, int errors) {
                return true;
              }

              @Override
              public boolean accepts(Finding finding) {
                return finding.harm() != Harm.DELETE;
              }
            });

    assertThat(Races.harms(Search.run(definition, Progress.NONE))).doesNotContain("error delete");
    assertThat(Races.harms(pastAccepted)).contains("error delete");
    assertThat(Races.harms(Search.run(definition.expecting(Harm.DELETE), Progress.NONE)))
        .contains("error delete");
  }

  @Test
  void anEstimateComesBeforeTheFirstScheduleAndWhenTheSearchIsCutShort() {
    List<String> estimates = new ArrayList<>();
    ScenarioReport report =
        Search.run(
            Races.definition(TWO_BUGS),
            new Progress() {
              @Override
              public void estimate(String words, Duration least) {
                estimates.add(words);
              }

              @Override
              public boolean update(int done, int planned, int errors) {
                return estimates.isEmpty();
              }
            });

    assertThat(estimates)
        .singleElement()
        .asString()
        .matches("\\d+ schedules to start with.* needs about \\d+ s.*");
    assertThat(report.reasons())
        .singleElement()
        .asString()
        .contains("after 4 of at least", "The whole search needs about 5 min");
  }

  @Test
  void jobsAutoIsOneForEachCore() {
    assertThat(Options.none().with("jobs", "auto").jobs())
        .isEqualTo(Runtime.getRuntime().availableProcessors());
  }

  @ParameterizedTest
  @CsvSource({"test -e $HOME/seen ||, true", "'', false"})
  void aColdHomeIsBlamedOnlyIfAWarmOneHelps(String unlessWarm, boolean blamed) {
    ScenarioReport report =
        Races.search(
            box ->
                box.race(
                    Command.of(
                        "/bin/sh",
                        "-c",
                        unlessWarm
                            + " for n in $(seq 600); do test -e $0/probe; done; : >$HOME/seen; :"
                            + " >$0/a",
                        "{root}")),
            "trust=**");

    assertThat(
            report.notes().stream()
                .anyMatch(
                    note ->
                        note.matches(
                            "The target is slow because its HOME is cold: a run makes 601 calls,"
                                + " and 1 .*--home DIR.*")))
        .isEqualTo(blamed);
  }
}
