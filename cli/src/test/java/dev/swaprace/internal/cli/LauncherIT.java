package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Run tests under JUnit's own launcher, in JVMs of their own. .ci/maven and .ci/gradle have real
 * builds.
 */
@Tag("slow")
class LauncherIT {
  private static final String IMPORTS =
      """
      import dev.swaprace.*; import dev.swaprace.junit.*; import org.junit.jupiter.api.*;
      import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*;
      """;

  private User user;

  @BeforeEach
  void logIn(@TempDir Path home) throws IOException {
    user = new User(home).file("fixture/d/f", "text");
  }

  private void compile(String source) throws IOException {
    user.compile("Tests", System.getProperty("java.class.path"), IMPORTS + source);
  }

  private Report report() {
    return ReportJson.read(user.home.resolve("swaprace-report/report.json"));
  }

  @Tag("bulk")
  @Test
  void everyCheckKeepsItsFindingsAndEachReplays() throws Exception {
    compile(
        """
        class Tests {
          static Result check(String how) {
            return Swaprace.fixture(Path.of("fixture")).check(root -> {
              Path file = root.resolve("d/f");
              switch (how) {
                case "delete" -> Files.delete(file);
                case "read" -> Files.readString(file);
                default -> Files.createDirectory(root.resolve("new"));
              }
            });
          }
          @ParameterizedTest @ValueSource(strings = {"delete", "read"})
          void each(String how) { check(how).assertGreen(); }
          @Test void twice() { check("safe").assertGreen(); check("read").assertGreen(); }
          @Test void loop() {
            List<Result> results = new ArrayList<>();
            for (String how : List.of("delete", "safe", "read")) results.add(check(how));
            Assertions.assertAll(results.stream().map(result -> result::assertGreen));
          }
        }\
        """);
    user.junit("-c=Tests").expect(1);
    Map<String, List<Harm>> harms = new TreeMap<>();
    Set<List<String>> replays = new HashSet<>();
    for (ScenarioReport scenario : report().scenarios()) {
      List<Finding> errors =
          scenario.findings().stream().filter(finding -> finding.fails(FailOn.ERROR)).toList();
      harms.put(scenario.label(), errors.stream().map(Finding::harm).toList());
      errors.forEach(finding -> replays.add(List.of(scenario.origin().source(), finding.id())));
    }
    assertThat(harms)
        .isEqualTo(
            Map.of(
                "Tests#check (Tests#each, invocation 1)", List.of(Harm.DELETE),
                "Tests#check (Tests#each, invocation 2)", List.of(Harm.READ),
                "Tests#check (Tests#twice)", List.of(),
                "Tests#check (Tests#twice, check 2)", List.of(Harm.READ),
                "Tests#check (Tests#loop)", List.of(Harm.DELETE, Harm.READ)));
    for (List<String> replay : replays) {
      String selector =
          "-m=" + replay.get(0) + (replay.get(0).endsWith("each") ? "(java.lang.String)" : "");
      assertThat(user.junit(selector, "-Dswaprace.replay=" + replay.get(1)).expect(1).out())
          .contains("Finding " + replay.get(1), " 1 tests failed");
    }
    user.swaprace("report", "--out", "merged", "swaprace-report/report.json").expect(1);
  }

  @Test
  @Tag("bulk")
  void jvmsMergeAndATestThatIsRunAgainOrKilledLosesItsOldResult() throws Exception {
    compile(
        """
        class Tests {
          @RaceTest void first(Sandbox box) throws Exception {
            if (Boolean.getBoolean("wait")) { new File("waiting").createNewFile(); Thread.sleep(300_000); }
            Path file = box.file("f", "");
            box.race(() -> { if (Boolean.getBoolean("fixed")) Files.delete(file); else Files.writeString(file, "x"); });
          }
        }
        class Other {
          @RaceTest void second(Sandbox box) { box.race(() -> Files.createDirectory(box.root().resolve("d"))); }
        }\
        """);
    user.junit("-c=Tests").expect(1);
    user.junit("-c=Other").expect(0);
    assertThat(report().scenarios())
        .extracting(ScenarioReport::verdict)
        .containsExactly(Verdict.RED, Verdict.GREEN);
    assertThat(report().notes())
        .singleElement()
        .asString()
        .contains("1 scenario from earlier test JVMs");
    user.junit("-c=Tests", "-Dfixed=true").expect(0);
    assertThat(report().verdict()).isEqualTo(Verdict.GREEN);

    Process killed = user.startJunit("-c=Tests", "-Dwait=true", "-Dswaprace.sandbox-dir=.");
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> Files.exists(user.home.resolve("waiting")));
    killed.destroyForcibly().waitFor();
    assertThat(report().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void workThatIsLeftToAVirtualThreadIsAttacked(boolean inWorker) throws Exception {
    compile(
        """
        class Late {
          public static void late(Path root) throws Exception {
            Files.createDirectory(root.resolve("d"));
            Runnable work = () -> {
              try { Thread.sleep(50); Files.writeString(root.resolve("late"), "x"); } catch (Exception refused) {}
            };
            Thread.class.getMethod("startVirtualThread", Runnable.class).invoke(null, work);
          }
        }
        public class Tests implements Scenario.Provider {
          public List<Scenario> scenarios() {
            return List.of(Scenario.of("late", box -> box.race(() -> Late.late(box.root()))));
          }
        }\
        """);
    user.file("classes/META-INF/services/dev.swaprace.Scenario$Provider", "Tests");
    user.environment.put("JAVA_HOME", User.tool("jdk-21/lib/jvm"));
    User.Result result =
        inWorker
            ? user.swaprace(
                "check",
                "--reach",
                "contents",
                "--class-path",
                "classes",
                "--java",
                "Late#late",
                "{root}")
            : user.swaprace("run", "--reach", "contents", "--class-path", "classes");
    assertThat(result.expect(1).harms()).contains("error create planted");
    assertThat(result.scenario().reasons()).isEmpty();
  }

  @Test
  void aCheckBeforeAllTestsReplaysByItsClassAndIsSeenEvenIfDropped() throws Exception {
    compile(
        """
        class Tests {
          @BeforeAll static void first() {
            Swaprace.fixture(Path.of("fixture")).check(root -> Files.delete(root.resolve("d/f")));
          }
          @Test void nothing() {}
        }\
        """);
    assertThat(user.junit("-c=Tests").expect(0).out())
        .contains("Swaprace: Tests#first (Tests) is RED.");
    ScenarioReport scenario = report().scenarios().get(0);
    assertThat(
            user.junit(
                    "-c=" + scenario.origin().source(),
                    "-Dswaprace.replay=" + scenario.findings().get(0).id())
                .expect(0)
                .out())
        .contains("is RED.");
  }
}
