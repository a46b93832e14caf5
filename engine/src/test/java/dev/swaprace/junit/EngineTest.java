package dev.swaprace.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClasspathRoots;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectPackage;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import dev.swaprace.Sandbox;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.junit.conditional.Cases;
import dev.swaprace.junit.samples.Samples;
import dev.swaprace.junit.secretive.Login;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.opentest4j.TestAbortedException;

class EngineTest {
  @TempDir Path out;

  private EngineTestKit.Builder engine(DiscoverySelector... selectors) {
    return EngineTestKit.engine("swaprace")
        .configurationParameter("swaprace.out", out.toString())
        .selectors(selectors);
  }

  /** Map each test's name to its failure message, or to "passed" or "skipped". */
  private static Map<String, String> results(EngineTestKit.Builder engine) {
    Map<String, String> results = new TreeMap<>();
    var events = engine.execute().testEvents();
    events.skipped().stream()
        .forEach(event -> results.put(event.getTestDescriptor().getDisplayName(), "skipped"));
    events.finished().stream()
        .forEach(
            event ->
                results.put(
                    event.getTestDescriptor().getDisplayName(),
                    event
                        .getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .map(
                            thrown ->
                                thrown instanceof TestAbortedException
                                    ? "aborted"
                                    : (thrown instanceof AssertionError ? "" : "NOT A FAILURE ")
                                        + thrown.getMessage())
                        .orElse("passed")));
    return results;
  }

  private List<TestDescriptor> found(DiscoverySelector selector) {
    return engine(selector).discover().getEngineDescriptor().getDescendants().stream()
        .filter(TestDescriptor::isTest)
        .map(TestDescriptor.class::cast)
        .toList();
  }

  @Test
  void aClassRunsItsTestsAndTheFailureIsTheFinding() {
    Map<String, String> results = results(engine(selectClass(Samples.Mixed.class)));
    assertThat(results)
        .containsEntry("green", "passed")
        .containsEntry("disabled", "skipped")
        .containsEntry("command", "passed")
        .hasSize(4);
    assertThat(results.get("red"))
        .contains(
            ": overwrites a file outside the root (race, CWE-363)",
            "check",
            "swap f -> <outside>/f",
            "Edit",
            "Fix",
            "-Dswaprace.replay=");
    assertThat(ReportJson.read(out.resolve("report.json")).scenarios()).hasSize(3);
  }

  @Test
  void neitherAFailureNorAReportHoldsASecret() {
    assertThat(
            results(
                    engine(selectClass(Login.class))
                        .configurationParameter("swaprace.env", "OTHER=made-up"))
                .get("refused"))
        .contains("refused <withheld:$WORD>")
        .doesNotContain("made-up");
    assertThat(ReportFiles.in(out))
        .allSatisfy(file -> assertThat(file).content().doesNotContain("made-up"));
  }

  @Test
  void whateverProvesNothingFails() {
    Map<String, String> results =
        results(
            engine(selectClass(Samples.Unproven.class), selectClass(Samples.FromNowhere.class)));
    Map.of(
            "untouched",
            "never touched the root",
            "noSandbox",
            "noSandbox(Sandbox box)",
            "wrongOption",
            "depth cannot be \"9\"",
            "unexpectedlyGreen",
            "should be red",
            "audited",
            "absolute-path",
            "scenarios",
            "does not exist")
        .forEach(
            (test, message) ->
                assertThat(results.get(test)).contains(message).doesNotContain("NOT A FAILURE"));
  }

  @Test
  void aFieldThatJupiterWouldHaveFilledPointsToRaced() {
    assertThat(results(engine(selectClass(Samples.Unfilled.class))).get("usesIt"))
        .contains("@TempDir field directory is null", "@Raced");
  }

  @Test
  void everyKindOfSelectorFindsItsTests() {
    assertThat(found(selectMethod(Samples.Mixed.class, "red", Sandbox.class)))
        .extracting(TestDescriptor::getDisplayName)
        .containsExactly("red");
    assertThat(found(selectMethod(Samples.Mixed.class.getName() + "#red"))).hasSize(1);
    List<TestDescriptor> all = found(selectPackage(Samples.class.getPackageName()));
    assertThat(all)
        .hasSize(14)
        .isSubsetOf(found(selectClasspathRoots(Set.of(Path.of("target/test-classes"))).get(0)));
    assertThat(all)
        .allSatisfy(
            test -> assertThat(found(selectUniqueId(test.getUniqueId()))).containsExactly(test));
  }

  @Test
  void tagsOfClassAndMethodFilter() {
    assertThat(
            results(
                engine(selectPackage(Samples.class.getPackageName()))
                    .filters(TagFilter.includeTags("cache & safe"))))
        .containsOnlyKeys("green");
  }

  @Test
  void scenarioFilesBecomeTests() {
    assertThat(results(engine(selectClass(Samples.FromFiles.class))))
        .isEqualTo(Map.of("remove", "passed", "write", "passed"));
  }

  @Test
  void configurationParametersSetOptions() {
    assertThat(
            results(
                    engine(selectMethod(Samples.Mixed.class.getName() + "#green"))
                        .configurationParameter("swaprace.strict-root", "true"))
                .get("green"))
        .contains("deletes a file");
  }

  @Test
  void aFuzzedTestPrintsItsSeed() {
    assertThat(
            results(
                    engine(selectClass(Samples.Fuzzed.class))
                        .configurationParameter("swaprace.seed", "4242"))
                .get("sampled"))
        .contains("RED", "4242");
  }

  @Test
  void aFindingReplaysByItsId() {
    DiscoverySelector red = selectMethod(Samples.Mixed.class.getName() + "#red");
    String id = results(engine(red)).get("red").replaceFirst("(?s).*?replay=(\\w+).*", "$1");
    assertThat(results(engine(red).configurationParameter("swaprace.replay", id)).get("red"))
        .contains(id, "1 failing finding");
    assertThat(results(engine(red).configurationParameter("swaprace.replay", "none")).get("red"))
        .contains("has no finding none");
  }

  @Test
  void aFindingReplaysFromAReportThatWasMadeElsewhere(@TempDir Path download) throws IOException {
    DiscoverySelector red = selectMethod(Samples.Mixed.class.getName() + "#red");
    String id = results(engine(red)).get("red").replaceFirst("(?s).*?replay=(\\w+).*", "$1");
    String named = id + "@" + Files.move(out.resolve("report.json"), download.resolve("ci.json"));
    assertThat(results(engine(red).configurationParameter("swaprace.replay", id)).get("red"))
        .contains("There is no report", id + "@PATH");
    assertThat(results(engine(red).configurationParameter("swaprace.replay", named)).get("red"))
        .contains("1 failing finding", named);
  }

  @Test
  void anUnsupportedSystemFailsUnlessSkippingIsAskedFor() {
    DiscoverySelector green = selectMethod(Samples.Mixed.class.getName() + "#green");
    assertThat(results(engine(green))).containsEntry("green", "passed");
    String real = System.setProperty("os.name", "Plan 9");
    try {
      assertThat(results(engine(green)).get("green"))
          .contains("needs Linux", "swaprace.unsupported=skip");
      assertThat(
              engine(green)
                  .configurationParameter("swaprace.unsupported", "skip")
                  .execute()
                  .testEvents()
                  .aborted()
                  .count())
          .isOne();
    } finally {
      System.setProperty("os.name", real);
    }
  }

  @Test
  void conditionsAndAssumptionsSkipAsInJupiter() {
    Map<String, String> results = results(engine(selectClass(Cases.Conditional.class)));
    assertThat(results)
        .isEqualTo(
            Map.of(
                "here",
                "passed",
                "elsewhere",
                "skipped",
                "byMethod",
                "skipped",
                "ownCondition",
                "skipped",
                "assumedBefore",
                "aborted",
                "assumedInside",
                "aborted",
                "assumedAfterAnAttack",
                "passed"));
    assertThat(ReportJson.read(out.resolve("report.json")).scenarios())
        .extracting(ScenarioReport::verdict)
        .containsExactly(Verdict.GREEN, Verdict.GREEN);
    assertThat(
            results(
                engine(selectMethod(Cases.Conditional.class.getName() + "#elsewhere"))
                    .configurationParameter(
                        "junit.jupiter.conditions.deactivate", "org.junit.*OsCondition")))
        .containsEntry("elsewhere", "passed");
  }

  @Test
  void anInheritedNestedClassRunsInEachSubclass() {
    engine(selectClass(Cases.Reads.class), selectClass(Cases.Deletes.class)).execute();
    assertThat(ReportJson.read(out.resolve("report.json")).scenarios())
        .extracting(
            scenario -> scenario.name().replaceFirst(".*Cases", "") + " " + scenario.verdict())
        .containsExactly("$Reads$Inner#inherited RED", "$Deletes$Inner#inherited GREEN");
    TestDescriptor test = found(selectClass(Cases.Reads.class)).get(0);
    assertThat(found(selectUniqueId(test.getUniqueId()))).containsExactly(test);
  }

  @Test
  void aTestThatFailsBeforeItsSearchKeepsTheReportFromBeingGreen() {
    engine(
            selectClass(Cases.BrokenSetUp.class),
            selectClass(Cases.Deletes.class),
            selectMethod(Samples.Unproven.class.getName() + "#wrongOption"))
        .execute();
    assertThat(ReportJson.read(out.resolve("report.json")).scenarios())
        .extracting(scenario -> String.join("", scenario.reasons()))
        .hasSize(3)
        .anyMatch(reason -> reason.contains("no database"))
        .anyMatch(reason -> reason.contains("depth cannot be"));
  }

  @Test
  void aReplayThatRanNothingFails() {
    String id =
        results(engine(selectClass(Cases.Reads.class)))
            .get("inherited")
            .replaceFirst("(?s).*?replay=(\\w+).*", "$1");
    for (Class<?> other : List.of(Cases.Base.class, Cases.Deletes.class)) {
      assertThat(
              engine(selectClass(other))
                  .configurationParameter("swaprace.replay", id)
                  .execute()
                  .containerEvents()
                  .failed()
                  .list())
          .singleElement()
          .asString()
          .contains("No test replayed the finding " + id);
    }
  }
}
