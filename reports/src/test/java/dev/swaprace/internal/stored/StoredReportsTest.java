package dev.swaprace.internal.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.audit.AuditDefinition;
import dev.swaprace.internal.audit.Exposure;
import dev.swaprace.internal.audit.FlaggedSite;
import dev.swaprace.internal.audit.Observations;
import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.merge.Merge;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.render.Samples;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredReportsTest {
  private static final Path WRITTEN = Path.of("../releases/3eff070/written");

  @Test
  void theHarmfulCellsOfAMapWithNoIdsLeadToTheirFindings() {
    ScenarioReport scenario =
        StoredReports.load(WRITTEN.resolve("check-command/report.json")).scenarios().get(0);
    assertThat(
            scenario.coverage().map().stream()
                .flatMap(row -> row.cells().stream())
                .flatMap(cell -> cell.ids().stream()))
        .isNotEmpty()
        .isSubsetOf(scenario.findings().stream().map(Finding::id).toList());
  }

  private static Path stored(Path file, int format, ScenarioReport scenario) throws IOException {
    Report report =
        format == 1 ? Samples.report(scenario) : Withholding.from(Samples.report(scenario));
    return Files.writeString(
        file, ReportJson.write(report).replace("Version\": 2", "Version\": " + format));
  }

  private static ScenarioReport fed(ScenarioReport scenario, String input) {
    return Samples.from(
        scenario,
        scenario.origin(),
        Map.of("stdin-text", List.of(input), "env", List.of("A=made-up")));
  }

  @ParameterizedTest
  @CsvSource({"made-up {outside}/a, FIXED", "made-up {root}/a, NOT_RETESTED"})
  void anInputThatIsWithheldIsStillComparedWithOneThatIsHeld(
      String input, Comparison.Status status, @TempDir Path out) throws IOException {
    Comparison comparison =
        StoredReports.compare(
            stored(
                out.resolve("before"),
                1,
                fed(Samples.scenario("s", Samples.error("c")), "made-up {outside}/a")),
            stored(out.resolve("after"), 2, fed(Samples.scenario("s"), input)));
    assertThat(comparison.changes()).extracting(Comparison.Change::status).containsExactly(status);
    assertThat(comparison.toString()).doesNotContain("made-up", "The runs differ");
  }

  @Test
  void shardsOfBothFormatsMerge(@TempDir Path out) throws IOException {
    List<Report> shards = new ArrayList<>();
    for (int shard = 1; shard <= 2; shard++) {
      Coverage coverage = Samples.coverage(Coverage.Mode.SEARCH, Reach.ROOT, shard, 2, "old");
      shards.add(
          StoredReports.load(
              stored(
                  out.resolve("shard"),
                  shard,
                  fed(
                      Samples.scenario("job --password=made-up", coverage, List.of()),
                      "made-up"))));
    }
    Report merged = Merge.of(StoredReports.withheldAlike(shards));
    assertThat(merged.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(ReportJson.write(merged)).doesNotContain("made-up");
  }

  @Test
  void anOlderIdAcceptsTheFlagOfACommandsAuditWhateverFlagsItsCallHasGained(@TempDir Path directory)
      throws IOException {
    Site site =
        Site.of(
            List.of(),
            new Site.Command("mv", "rename(noreplace), absolute", null, "It is stripped."));
    FlaggedSite flag =
        new FlaggedSite(RuleName.ABSOLUTE_PATH, site, 1, Exposure.PRIVATE, List.of(), null);
    Report report =
        new AuditDefinition(
                "audit mv",
                Language.C,
                Origin.of(Origin.From.AUDIT, "", List.of("mv")),
                FailOn.ERROR,
                Map.of())
            .report(new Observations(1, Map.of(), List.of(flag), List.of(), List.of()));
    String older =
        Finding.id(
            Text.digest(12, "audit mv", "absolute-path", "rename, absolute"), Severity.WARNING);
    Report judged =
        Accepted.read(Files.writeString(directory.resolve("accepted.txt"), older + " Known."))
            .apply(report);
    assertThat(judged.scenarios().get(0).findings())
        .extracting(Finding::accepted)
        .containsExactly("Known.");
    assertThat(judged.notes()).isEmpty();
  }
}
