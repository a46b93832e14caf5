package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.model.Verdict;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Race real programs as commands. */
@Tag("slow")
class ProgramsIT {
  private User user;

  @BeforeEach
  void logIn(@TempDir Path home) throws IOException {
    user = new User(home).file("fixture/tree/a", "a").file("fixture/tree/sub/b", "b");
  }

  private User.Result check(String... rest) throws Exception {
    return user.swaprace(
        Stream.concat(
                Stream.of("check", "--fixture", "fixture", "--budget", "5m", "--jobs", "2"),
                Stream.of(rest))
            .toArray(String[]::new));
  }

  private void buildGo(String go, Path source, String... arguments) throws Exception {
    User.run(
        source,
        Map.of(
            "GOCACHE",
            new File("target/go-cache").getAbsolutePath(),
            "GOTOOLCHAIN",
            "local",
            "CGO_ENABLED",
            "0"),
        Stream.concat(
                Stream.of(User.tool(go + "/bin/go"), "build", "-buildvcs=false"),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  @Tag("bulk")
  @Test
  void goRemoveAllIsRedIn1223AndGreenIn1225() throws Exception {
    for (String version : List.of("1.22.3", "1.22.5")) {
      buildGo(
          "go-" + version,
          user.home,
          "-o",
          version,
          User.installed("examples/published/go-removeall/main.go"));
    }
    User.Result old = check("--", "./1.22.3", "{root}/tree").expect(1);
    assertThat(old.harms()).contains("error delete race");
    assertThat(old.out()).contains("os.Root");
    buildGo(
        "go-1.22.3",
        user.home,
        "-ldflags=-s -w",
        "-o",
        "stripped",
        User.installed("examples/published/go-removeall/main.go"));
    for (User.Result result : List.of(old, check("--", "./stripped", "{root}/tree").expect(1))) {
      assertThat(result.out())
          .contains("RED, 1 cause,")
          .containsPattern("at main.go:\\d+ \\(in removeall_at.go:\\d+\\)");
    }
    check("--", "./1.22.5", "{root}/tree").expect(0);
  }

  @ParameterizedTest
  @CsvSource({"7.5.12,1", "7.5.13,0"})
  void npmTarOverwritesInARaceUntilItsFix(String version, int exit) throws Exception {
    User.run(user.home, Map.of(), "tar", "-cf", "one.tar", "-C", "fixture/tree", "a");
    User.Result result =
        check(
                "--env",
                "NODE_PATH=" + User.tool("tar-" + version + "/node_modules"),
                "--",
                User.program("node"),
                User.installed("examples/published/extract.cjs"),
                "{here}/one.tar",
                "{root}")
            .expect(exit);
    assertThat(result.harms().contains("error overwrite race")).isEqualTo(exit == 1);
    assertThat(result.out().matches("(?s).*Edit +extract.cjs:3.*which calls unpack.ts:\\d+.*"))
        .as(result.out())
        .isEqualTo(exit == 1);
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({"3.20.0,1", "3.20.1,0"})
  void filelockOverwritesThroughAPlantedLinkUntilItsFix(String version, int exit) throws Exception {
    User.Result result =
        check(
                "--",
                User.tool("filelock-" + version + "/bin/python"),
                User.installed("examples/published/lock.py"),
                "{root}/app.lock")
            .expect(exit);
    assertThat(result.harms().contains("error overwrite planted")).isEqualTo(exit == 1);
    assertThat(result.out().matches("(?s).*Use +_unix.py:\\d+.*from your lock.py:.*"))
        .as(result.out())
        .isEqualTo(exit == 1);
  }

  @Test
  void rmIsGreenAndTrustsItsRootPath() throws Exception {
    assertThat(check("--", "rm", "-rf", "{root}/tree").expect(0).out())
        .contains("trusts its root path");
  }

  @Tag("bulk")
  @Test
  void rmtreeIsGreenAndHangsOnAFifoOnlyBefore313() throws Exception {
    String debian =
        new File(System.getenv("SWAPRACE_TOOLS") + "/python-3.11.2").exists()
            ? User.tool("python-3.11.2/bin/python")
            : User.program("/usr/bin/python3.11");
    for (String python : List.of(debian, User.tool("filelock-3.20.1/bin/python"))) {
      User.Result result =
          check(
                  "--",
                  python,
                  "-ISc",
                  "import shutil, sys; shutil.rmtree(sys.argv[1])",
                  "{root}/tree")
              .expect(0);
      assertThat(result.out()).contains("trusts its root path");
      assertThat(result.harms().stream().anyMatch(harm -> harm.startsWith("warning hang")))
          .as(python)
          .isEqualTo(python.equals(debian));
    }
  }

  @Test
  void aCacheInHomeIsColdOnEveryRun() throws Exception {
    String script = "[ -e ~/.warm ] && exit; touch ~/.warm; [ -L $0/f ] || echo > $0/f";
    for (int run = 0; run < 2; run++) {
      assertThat(check("--", "sh", "-c", script, "{root}").expect(1).harms())
          .contains("error overwrite race");
    }
    user.file("seed/.warm", "");
    assertThat(check("--home", "seed", "--", "sh", "-c", script, "{root}").expect(3).out())
        .contains("was given {root} and never touched the root", "--fixture");
  }

  @Test
  @Tag("bulk")
  void nodesThreadPoolGivesTheSameIdsEachTime() throws Exception {
    user.file(
        "racy.cjs",
        """
        const fs = require("fs/promises");
        Promise.all(["a", "b", "c", "d"].map(async (name) => {
          const file = process.argv[2] + "/" + name;
          if ((await fs.lstat(file)).isFile()) await fs.writeFile(file, "new");
        }));\
        """);
    for (String name : List.of("a", "b", "c", "d")) {
      user.file("four/" + name, "old");
    }
    Set<List<String>> ids = new HashSet<>();
    for (int run = 0; run < (Boolean.getBoolean("bulk") ? 20 : 4); run++) {
      // Only one of the four files is attacked, to keep the searches short. All four are in
      // flight.
      user.file(
          "node.yaml",
          "fixture: four\njobs: 2\ncommand: ["
              + User.program("node")
              + ", '{dir}/racy.cjs', '{root}']\nmoves: symlink\ndepth: 1\ntrust: [b, c, d]\n");
      ids.add(
          user.swaprace("run", "node.yaml").expect(1).scenario().findings().stream()
              .map(finding -> finding.id() + finding.timing())
              .toList());
    }
    assertThat(ids).hasSize(1);
  }

  @Test
  void anExtractorHasAsManyFindingsForFiftyFilesAsForFour() throws Exception {
    List<Integer> counts = new ArrayList<>();
    for (String files : List.of("4", "50")) {
      counts.add(
          check(
                  "--depth",
                  "1",
                  "--",
                  "bash",
                  "-c",
                  "i=0; while [ $i -lt $1 ]; do i=$((i+1)); [ -L $0/$i ] || echo > $0/$i; done",
                  "{root}",
                  files)
              .expect(1)
              .scenario()
              .findings()
              .size());
    }
    assertThat(counts.get(1)).isEqualTo(counts.get(0));
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({"python-reconciler,python3", "node-reconciler,node", "python-server,curl"})
  void eachLongerExampleGetsTheVerdictsThatItsFileStates(String example, String interpreter)
      throws Exception {
    eachExampleGetsTheVerdictsThatItsFileStates(example, interpreter);
  }

  @ParameterizedTest
  @CsvSource({"go-workspace,", "hostile-archives,tar"})
  @Tag("bulk")
  void eachExampleGetsTheVerdictsThatItsFileStates(String example, String interpreter)
      throws Exception {
    Path directory = Path.of(User.installed("examples/" + example));
    if (interpreter == null) {
      buildGo("go", directory);
    } else {
      User.program(interpreter);
    }
    assertThat(
            user.swaprace("run", "--jobs", "2", "--budget", "5m", directory.toString())
                .expect(0)
                .out())
        .contains("RED", "GREEN", "got the verdict that it should");
    Report reduced = report();
    if (reduced.scenarios().stream().anyMatch(scenario -> scenario.coverage().represented() > 0)) {
      user.swaprace("run", "--exhaustive", "--jobs", "2", "--budget", "5m", directory.toString())
          .expect(0);
      assertThat(ids(report())).isEqualTo(ids(reduced));
    }
  }

  @ParameterizedTest
  @CsvSource({"vulnerable,1", "fixed,0"})
  void theAcceptedFileOfTheNarrowFixExcusesOnlyTheOtherRace(String version, int exit)
      throws Exception {
    User.Result result =
        check(
            "--name",
            "save",
            "--accepted",
            User.installed("examples/narrow-fix/accepted.txt"),
            "--",
            User.program("python3"),
            User.installed("examples/narrow-fix/save.py"),
            version,
            "{root}");

    assertThat(result.expect(exit).out()).contains("2 accepted findings");
  }

  private Report report() {
    return ReportJson.read(user.home.resolve("swaprace-report/report.json"));
  }

  private static List<String> ids(Report report) {
    return report.scenarios().stream()
        .flatMap(scenario -> scenario.findings().stream())
        .map(Finding::id)
        .toList();
  }

  @Tag("bulk")
  @Test
  void theMcpExampleShowsItsPublishedBugOnOneLivingServer() throws Exception {
    String path =
        User.tool("mcp-2025.3.28/node_modules/.bin")
            + ":"
            + Path.of(User.program("node")).getParent()
            + ":/usr/bin";
    User.Result result =
        user.swaprace(
                "run",
                "--env",
                "PATH=" + path,
                "--budget",
                "5m",
                User.installed("examples/mcp-server"))
            .expect(0);

    assertThat(result.harms()).contains("error create planted");
    assertThat(result.scenario().notes()).noneMatch(note -> note.contains("a new server"));
    user.swaprace("replay", "--env", "PATH=" + path, "swaprace-report/report.json").expect(1);
  }

  @Tag("bulk")
  @Test
  void removingAThousandFilesTakesAsFewSchedulesAsThirty() throws Exception {
    List<Integer> schedules = new ArrayList<>();
    for (int files : List.of(30, 1000)) {
      for (int file = 0; file < files; file++) {
        user.file("of" + files + "/tree/d" + file % 10 + "/f" + file, "");
      }
      schedules.add(
          user.swaprace(
                  "check",
                  "--jobs",
                  "auto",
                  "--budget",
                  "5m",
                  "--fixture",
                  "of" + files,
                  "--",
                  "rm",
                  "-rf",
                  "{root}/tree")
              .expect(0)
              .scenario()
              .schedules());
    }

    assertThat(schedules.get(0)).isLessThanOrEqualTo(150);
    assertThat(2 * schedules.get(1)).isLessThanOrEqualTo(3 * schedules.get(0));
  }

  @Test
  @Tag("bulk")
  void aLogGetsAnEstimateAndNowAndThenTheProgress() throws Exception {
    Process search =
        user.start(
            "check",
            "--budget",
            "5m",
            "--",
            "sh",
            "-c",
            "sleep 0.3; for n in $(seq 99); do mkdir $0/$n; done",
            "{root}");
    try {
      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .untilAsserted(
              () ->
                  assertThat(user.home.resolve("err.txt"))
                      .content()
                      .containsPattern(
                          "schedules to start with.* needs about .*\\n"
                              + ".*: \\d+/\\d+ schedules, 0 errors\\n")
                      .doesNotContain("\r"));
    } finally {
      search.destroy();
      search.waitFor();
    }
  }

  @Test
  void failFastPassesOverWhatIsAcceptedAndThenSkipsTheRest() throws Exception {
    user.file(
        "a.yaml",
        """
        - {name: known, command: [sh, -c, ": >$0/a", "{root}"], depth: 1}
        - {name: new, command: [sh, -c, ": >$0/b", "{root}"]}
        - {name: later, command: [mkdir, "{root}/c"]}
        """);
    user.file(
        "accepted.txt",
        user.swaprace("run", "a.yaml").expect(1).errors().stream()
            .map(finding -> finding.id() + " known\n")
            .collect(joining()));
    user.swaprace("run", "--fail-fast", "--accepted", "accepted.txt", "a.yaml").expect(1);

    assertThat(report().scenarios())
        .map(ScenarioReport::verdict)
        .containsExactly(Verdict.GREEN, Verdict.RED, Verdict.INCONCLUSIVE);
  }
}
