package dev.swaprace.internal.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.swaprace.Scenario;
import dev.swaprace.internal.catalogue.DeepBugs;
import dev.swaprace.internal.catalogue.FixedVersions;
import dev.swaprace.internal.catalogue.ViewJobs;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.internal.systems.Defence;
import dev.swaprace.model.Severity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Count the runs that the fuzzer needs for each deep bug, with and without feedback, and see the
 * fixed versions survive.
 */
final class Fuzzing {
  private static final int SEEDS = 20;
  private static final int RUNS = 5000;
  private static final int SURVIVAL_RUNS = 20_000;

  private record Tally(int found, int minimal, String median) {}

  private Fuzzing() {}

  static void bugs(boolean feedback) {
    Table table =
        new Table(
            feedback ? "With feedback" : "Without feedback",
            "Seeds of " + SEEDS + " that find it",
            "Shrunk to the minimum",
            "Median runs");
    for (DeepBugs bug : DeepBugs.values()) {
      Tally tally = tally(bug, feedback);
      table.row(Words.of(bug), tally.found(), tally.minimal(), tally.median());
    }
  }

  private static Tally tally(DeepBugs bug, boolean feedback) {
    List<Double> runs = new ArrayList<>();
    int found = 0;
    int minimal = 0;
    for (int seed = 1; seed <= SEEDS; seed++) {
      ScenarioReport report =
          Search.fuzz(
              ScenarioDefinition.of(
                  bug.scenario()
                      .with("seed", "" + seed)
                      .with("runs", "" + RUNS)
                      .with("feedback", "" + feedback)),
              (done, planned, errors) -> errors == 0);
      int smallest = DeepBugs.smallest(report);
      found += smallest > 0 ? 1 : 0;
      minimal += smallest == bug.minimum ? 1 : 0;
      runs.add(smallest > 0 ? report.schedules() : Double.POSITIVE_INFINITY);
    }
    double median = Table.median(runs);
    return new Tally(
        found, minimal, median > RUNS ? "over " + RUNS : Integer.toString((int) median));
  }

  static void survival() {
    Map<String, Scenario.Body> fixed = new LinkedHashMap<>(FixedVersions.systems(Defence.all()));
    fixed.putAll(FixedVersions.safeDir());
    fixed.putAll(ViewJobs.all());
    Table table = new Table("Fixed version", "Runs", "Distinct traces", "Errors", "Verdict");
    fixed.forEach(
        (name, body) -> {
          ScenarioReport report =
              Search.fuzz(
                  ScenarioDefinition.of(
                      Scenario.of(name, body)
                          .with("seed", "1")
                          .with("runs", "" + SURVIVAL_RUNS)
                          .with("budget", "1h")),
                  Progress.NONE);
          table.row(
              name,
              report.schedules(),
              requireNonNull(report.coverage().sample()).traces(),
              report.findings().stream()
                  .filter(finding -> finding.severity() == Severity.ERROR)
                  .count(),
              Words.of(report.verdict()) + String.join(" ", report.reasons()));
        });
  }
}
