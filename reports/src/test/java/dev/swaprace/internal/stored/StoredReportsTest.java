package dev.swaprace.internal.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.audit.AuditDefinition;
import dev.swaprace.internal.audit.Exposure;
import dev.swaprace.internal.audit.FlaggedSite;
import dev.swaprace.internal.audit.Observations;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
