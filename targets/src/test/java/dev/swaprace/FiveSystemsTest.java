package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.swaprace.internal.catalogue.FixedVersions;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.systems.Defence;
import dev.swaprace.internal.systems.RootedTools;
import dev.swaprace.internal.systems.ScanWriter;
import dev.swaprace.internal.systems.SkillReconciler;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import dev.swaprace.targets.FiveSystems;
import dev.swaprace.targets.ReportWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FiveSystemsTest {
  /** The defences whose loss alone changes nothing that the search can see, and why. */
  private static final Map<String, String> REDUNDANT =
      Map.of(
          "report writer NONBLOCK",
          "it opens only directories and its own new file, never the destination");

  @TempDir Path directory;

  private static ScenarioReport strictSearch(String name, Scenario.Body body, String reach) {
    return Search.run(
        ScenarioDefinition.of(
            Scenario.of(name, body)
                .with("fail-on", "warning")
                .with("reach", reach)
                .with("budget", "5m")),
        Progress.NONE);
  }

  @TestFactory
  Stream<DynamicTest> everyScenarioHasItsStatedOutcomeOnEveryVersion() {
    return new FiveSystems()
        .scenarios().stream()
            .map(ScenarioDefinition::of)
            .map(
                definition ->
                    DynamicTest.dynamicTest(
                        definition.label(),
                        () -> {
                          ScenarioReport report = Search.run(definition, Progress.NONE);
                          assertThat(definition.surprise(report)).as("%s", report).isNull();
                          assertThat(report.reasons()).isEmpty();
                          if (report.coverage().represented() > 0) {
                            assertThat(report.findings())
                                .map(Finding::id)
                                .isEqualTo(
                                    Search.run(
                                            definition.with(
                                                definition.options().with("exhaustive", "true")),
                                            Progress.NONE)
                                        .findings()
                                        .stream()
                                        .map(Finding::id)
                                        .toList());
                          }
                        }));
  }

  @TestFactory
  Stream<DynamicTest> takingAnyDefenceOutShows() {
    return FixedVersions.systems(Defence.all()).entrySet().stream()
        .flatMap(
            system -> {
              List<String> whole =
                  strictSearch(system.getKey(), system.getValue(), "root").findings().stream()
                      .map(Finding::id)
                      .toList();
              return Defence.all().stream()
                  .map(
                      defence ->
                          DynamicTest.dynamicTest(
                              system.getKey() + " without " + defence,
                              () -> {
                                ScenarioReport weakened =
                                    strictSearch(
                                        system.getKey(),
                                        FixedVersions.systems(Defence.without(defence))
                                            .get(system.getKey()),
                                        "root");
                                String reason = REDUNDANT.get(system.getKey() + " " + defence);
                                assertThat(
                                        weakened.findings().stream()
                                            .anyMatch(finding -> !whole.contains(finding.id())))
                                    .as("%s: %s", reason, weakened.findings())
                                    .isEqualTo(reason == null);
                              }));
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"root", "sticky"})
  void theSearchFindsNothingInAnyOperationOfSafeDir(String reach) {
    FixedVersions.safeDir()
        .forEach(
            (name, body) -> {
              ScenarioReport report = strictSearch(name, body, reach);
              assertThat(report.findings()).as(name).isEmpty();
              assertThat(report.verdict()).as("%s", report).isEqualTo(Verdict.GREEN);
            });
  }

  @Test
  void theFixedWriterKeepsOrSetsModesAndFailsBeforeTheScan() throws IOException {
    ReportWriter writer = new ScanWriter(Set.of(ReportWriter.Product.values()), Defence.all());
    for (ReportWriter.Product product : ReportWriter.Product.values()) {
      Path file =
          Files.setPosixFilePermissions(
              Files.writeString(directory.resolve(product.name()), "old"),
              PosixFilePermissions.fromString("rw-r-----"));
      writer.write(product, directory, product.name(), () -> "new");
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo(product == ReportWriter.Product.BASELINE ? "rw-r-----" : "rw-------");
    }
    assertThatThrownBy(
            () ->
                writer.write(
                    ReportWriter.Product.REPORT,
                    directory,
                    "no/out.json",
                    () -> {
                      throw new AssertionError("scanned");
                    }))
        .hasMessageStartingWith(directory + "/no/out.json");
  }

  @Test
  void theProcReconcilersErrorsShowRealPaths() throws IOException {
    Files.writeString(directory.resolve("a"), "a file in the way");
    assertThatThrownBy(
            () ->
                new SkillReconciler.Fixed(true, Defence.all())
                    .reconcile(directory, Map.of("a", "")))
        .hasMessageStartingWith(directory + "/a");
  }

  @Test
  void anEmptyWorkspaceIsAnError() {
    assertThatThrownBy(() -> new RootedTools(Defence.all()).list("", "."))
        .hasMessageContaining("empty");
  }

  @Test
  void aScenarioThatShouldBeRedFailsOnAnyOtherOutcome() {
    ScenarioDefinition red = ScenarioDefinition.of(new FiveSystems().scenarios().get(0));
    ScenarioReport report = Search.run(red, Progress.NONE);
    assertThat(red.surprise(report)).isNull();
    assertThat(red.surprise(report.with(List.of(), List.of()))).contains("should be red");
    assertThat(
            ScenarioDefinition.of(Scenario.of("other", box -> box.root()).expectRed(Harm.HANG))
                .surprise(report))
        .contains("hang");
  }
}
