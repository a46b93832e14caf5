package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.catalogue.ViewJobs;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Verdict;
import dev.swaprace.safedir.SafeDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import javax.tools.ToolProvider;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SafeDirViewTest {
  private static final String OPENAT2 = "swaprace.safedir.openat2";

  @AfterEach
  void useTheKernelsBest() {
    System.clearProperty(OPENAT2);
  }

  private static ScenarioDefinition strict(Scenario.Body body) {
    return ScenarioDefinition.of(
        Scenario.of("view", body)
            .with("fail-on", "warning")
            .with("seed", "1")
            .with("runs", "100")
            .with("budget", "5m"));
  }

  private static ScenarioReport search(Scenario.Body body) {
    return Search.run(strict(body), Progress.NONE);
  }

  private static void isHarmless(String name, ScenarioReport report) {
    assertThat(report.reasons()).as(name).isEmpty();
    assertThat(report.schedules()).as(name).isPositive();
    assertThat(report.findings())
        .as(name)
        .allSatisfy(
            finding -> {
              assertThat(ViewJobs.IN_PLACE).containsKey(name);
              assertThat(finding.severity()).isEqualTo(Severity.WARNING);
              assertThat(finding.example().timeline())
                  .anyMatch(event -> event.verb().equals("hardlink"));
            });
  }

  private static void forEachJob(BiConsumer<String, ViewJobs.Job> test) {
    ViewJobs.IN_PLACE.forEach(test);
    ViewJobs.BY_NAME.forEach(test);
  }

  @Test
  void onlyAHardLinkHarmsAndOnlyWhatIsUsedInPlace() {
    forEachJob((name, job) -> isHarmless(name, search(ViewJobs.inView(job))));
  }

  @Test
  @Tag("bulk")
  void theSameHoldsWithoutOpenat2() {
    System.setProperty(OPENAT2, "false");
    onlyAHardLinkHarmsAndOnlyWhatIsUsedInPlace();
  }

  /** With links followed, the whole search takes minutes. */
  @ParameterizedTest
  @Tag("slow")
  @ValueSource(strings = {"true", "false"})
  void theFuzzerFindsNoMoreWhenLinksAreFollowed(String openat2) {
    System.setProperty(OPENAT2, openat2);
    forEachJob(
        (name, job) ->
            isHarmless(
                name,
                Search.fuzz(
                    strict(ViewJobs.inView(job, SafeDir.Option.FOLLOW_LINKS_BENEATH)),
                    Progress.NONE)));
  }

  @Test
  void settingOnlyTheTimeOfLastChangeIsBlamedOnThatCall() {
    assertThat(search(ViewJobs.inView(ViewJobs.IN_PLACE.get("set time"))).findings())
        .singleElement()
        .satisfies(
            finding ->
                assertThat(finding.example().timeline())
                    .last()
                    .extracting(Example.Event::verb)
                    .isEqualTo("utimes"));
  }

  @Test
  void aWalkThatDeletesIsRedOnAPlainPathAndItsFixCompiles(@TempDir Path temp) throws IOException {
    ScenarioReport report =
        search(ViewJobs.plain(root -> ViewJobs.walkAndDelete(root.resolve("tree"))));
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
    List<String> code = Fixes.code(report.findings().get(0).fix());
    assertThat(code).anyMatch(line -> line.contains("removeTree"));
    Path source =
        Files.writeString(
            temp.resolve("Fix.java"),
            "import dev.swaprace.safedir.SafeDir; import java.nio.file.Path; class Fix { void"
                + " fix(Path root, String name) throws java.io.IOException {\n"
                + String.join("\n", code)
                + "\n}}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "--release",
                    "8",
                    "-cp",
                    System.getProperty("java.class.path"),
                    source.toString()))
        .isZero();
  }

  @Test
  void commonsIoDeletesATreeSafelyInTheView(@TempDir Path temp) throws IOException {
    ViewJobs.Job delete = root -> PathUtils.deleteDirectory(root.resolve("tree/sub"));
    assertThat(search(ViewJobs.inView(delete)).verdict()).isEqualTo(Verdict.GREEN);
    doInView(temp, delete);
    assertThat(temp.resolve("tree")).isEmptyDirectory();
  }

  @Test
  void commonsIoCopiesATreeSafelyInTheView(@TempDir Path temp) throws IOException {
    ViewJobs.Job copy = root -> PathUtils.copyDirectory(root.resolve("tree"), root.resolve("copy"));
    ScenarioReport report = search(ViewJobs.inView(copy));
    assertThat(report.verdict()).as("%s", report).isEqualTo(Verdict.GREEN);
    doInView(temp, copy);
    assertThat(temp.resolve("copy/sub/b")).hasContent("text");
  }

  private static void doInView(Path temp, ViewJobs.Job job) throws IOException {
    Files.writeString(Files.createDirectories(temp.resolve("tree/sub")).resolve("b"), "text");
    try (SafeDir safe = SafeDir.open(temp)) {
      job.in(safe.asPath());
    }
  }
}
