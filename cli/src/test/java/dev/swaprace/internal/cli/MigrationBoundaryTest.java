package dev.swaprace.internal.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.render.ReportJson;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What earlier releases stored is known to one package, which is used only where a file is loaded.
 */
class MigrationBoundaryTest {
  private static final String MIGRATION = "dev.swaprace.internal.migration";

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .importPaths(
              Stream.of("harness", "attacks", "reports", "engine", "agent", "targets", "cli")
                  .map(
                      module ->
                          Path.of("..", module, "target/classes").toAbsolutePath().normalize())
                  .toList());

  /** It stores the former ids of a finding, which only the search can work out. It reads none. */
  private static final String RECORDER = "finding.Identities";

  private static String outermost(JavaClass type) {
    return type.getName().replaceFirst("\\$.*", "").replace("dev.swaprace.internal.", "");
  }

  @Test
  void onlyTheLoadingPointsUseIt() {
    assertThat(
            CLASSES.stream()
                .filter(type -> !type.getPackageName().equals(MIGRATION))
                .filter(
                    type ->
                        type.getDirectDependenciesFromSelf().stream()
                            .anyMatch(
                                use -> use.getTargetClass().getPackageName().equals(MIGRATION)))
                .map(MigrationBoundaryTest::outermost)
                .distinct())
        .containsExactlyInAnyOrder(
            "stored.StoredReports",
            "merge.Accepted",
            "cli.MigrateCommand",
            "search.SavedFindings",
            "search.ReplayedFinding",
            RECORDER);
  }

  @Test
  void theSearchOnlyRecordsFormerIds() {
    assertThat(
            CLASSES.get("dev.swaprace.internal." + RECORDER).getAccessesFromSelf().stream()
                .filter(access -> access.getTargetOwner().getPackageName().equals(MIGRATION))
                .map(access -> access.getName()))
        .containsExactlyInAnyOrder("recorder", "<init>");
  }

  @Test
  void nothingElseReadsAFormerIdOrAFormatsVersion() {
    noClasses()
        .that()
        .resideOutsideOfPackage(MIGRATION)
        .should()
        .callMethod(Finding.Identity.class, "former")
        .orShould()
        .callMethod(Report.class, "formatVersion")
        .check(CLASSES);
  }

  @Test
  void everyReportIsUpgradedAsItIsLoaded() {
    assertThat(
            CLASSES.get(ReportJson.class).getMethod("read", Path.class).getAccessesToSelf().stream()
                .map(access -> outermost(access.getOriginOwner())))
        .containsOnly("stored.StoredReports");
  }
}
