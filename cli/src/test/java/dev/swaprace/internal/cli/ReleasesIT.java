package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.system.json.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release offered and wrote, as releases/pin recorded it, still works. */
@Tag("slow")
class ReleasesIT {
  private static final String WRITTEN_IN = "/tmp/swaprace-release";
  private static final List<String> RELEASES = List.of("3eff070", "4d75741");

  private Path release;
  private User user;

  static List<String> releases() {
    return RELEASES;
  }

  /** List those whose project holds the examples of their guides. The first has none. */
  static List<String> releasesWithExamples() {
    return RELEASES.subList(1, RELEASES.size());
  }

  static List<Arguments> runs() throws IOException {
    List<Arguments> runs = new ArrayList<>();
    for (String name : RELEASES) {
      for (String line : Files.readAllLines(Path.of("../releases", name, "project/runs"))) {
        runs.add(Arguments.of(name, line.substring(0, line.indexOf(' '))));
      }
    }
    return runs;
  }

  @BeforeEach
  void logIn(@TempDir Path home) throws Exception {
    user = new User(home);
    user.privileged = true;
  }

  private void checkOut(String name) throws Exception {
    release = Path.of("../releases", name).toAbsolutePath();
    User.run(user.home, Map.of(), "cp", "-r", release + "/project/.", ".");
  }

  /** Compile against the release's own API, so that its binaries are what runs. */
  private void compile() {
    String path = release + "/api.jar:" + System.getProperty("java.class.path");
    List<String> arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", path, "-d", user.home + "/classes"));
    for (File source : user.home.resolve("src/example").toFile().listFiles()) {
      arguments.add(source.toString());
    }
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
  }

  private Report takeOver(String name, String run) throws Exception {
    checkOut(name);
    if (run.endsWith("java") || run.equals("junit")) {
      compile();
    }
    User.run(user.home, Map.of(), "cp", "-r", release + "/written/" + run + "/.", ".");
    Path json = user.home.resolve("report.json");
    Files.writeString(json, Files.readString(json).replace(WRITTEN_IN, user.home.toString()));
    return ReportJson.read(json);
  }

  /** Run a line of shell, in which "swaprace" is today's command and "$@" these arguments. */
  private User.Result shell(String line, String... arguments) throws Exception {
    user.prefix.addAll(List.of("sh", "-c", "swaprace() { \"$0\" \"$@\"; }; " + line));
    try {
      return user.swaprace(arguments);
    } finally {
      user.prefix.clear();
    }
  }

  private static List<String> failing(Report report) {
    List<String> ids =
        report.scenarios().stream()
            .flatMap(scenario -> scenario.findings().stream())
            .filter(finding -> finding.fails(FailOn.ERROR))
            .map(Finding::id)
            .toList();
    assertThat(ids).isNotEmpty();
    return ids;
  }

  private User.Result again(String run, String... options) throws Exception {
    List<String> words =
        Files.readAllLines(release.resolve("project/runs")).stream()
            .map(line -> List.of(line.split(" ")))
            .filter(line -> line.get(0).equals(run))
            .findFirst()
            .orElseThrow();
    List<String> arguments = new ArrayList<>(words.subList(1, words.size()));
    arguments.addAll(1, List.of(options));
    String pipe = Files.exists(user.home.resolve(run + ".input")) ? "cat " + run + ".input | " : "";
    return shell(pipe + "swaprace \"$@\"", arguments.toArray(new String[0]));
  }

  private void assertSavedAcceptedAndCompared(Report old) throws Exception {
    String now = Files.readString(user.home.resolve("now/report.json"));
    if (Files.exists(user.home.resolve("saved"))) {
      for (String id : failing(old)) {
        assertThat(now).containsPattern("The saved finding " + id + " .* still does harm");
      }
    }
    assertThat(now).doesNotContain("is stale");
    assertThat(user.swaprace("compare", "report.json", "now/report.json").expect(0).out())
        .contains(" 0 new", "STILL OPEN")
        .doesNotContain("NOT RETESTED", "FIXED");
  }

  @ParameterizedTest
  @MethodSource("runs")
  void itsFilesLoadReplayAndCompare(String name, String run) throws Exception {
    if (run.endsWith("node")) {
      User.program("node");
    }
    Report old = takeOver(name, run);
    assertThat(user.swaprace("replay", "report.json").expect(1).out())
        .contains(failing(old))
        .doesNotContain("did not come back", "Not proved");
    List<String> options = new ArrayList<>(List.of("--out", "now", "--accepted", "accepted.txt"));
    if (!run.startsWith("test-")) {
      options.addAll(List.of("--saved", "saved"));
    }
    again(run, options.toArray(String[]::new)).expect(0);
    assertSavedAcceptedAndCompared(old);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void theFilesOfItsTestsLoadReplayAndCompare(String name) throws Exception {
    Report old = takeOver(name, "junit");
    for (ScenarioReport scenario : old.scenarios()) {
      String id = scenario.findings().get(0).id();
      String method = scenario.name().endsWith("raced") ? "(dev.swaprace.Sandbox)" : "";
      assertThat(
              user.junit(
                      "-m=" + scenario.origin().source() + method,
                      "-Dswaprace.out=.",
                      "-Dswaprace.replay=" + id)
                  .expect(1)
                  .out())
          .contains("Finding " + id, "Replayed only");
    }
    user.junit(
            "-c=example.LogTest",
            "-Dswaprace.out=now",
            "-Dswaprace.saved=saved",
            "-Dswaprace.accepted=accepted.txt")
        .expect(0);
    assertSavedAcceptedAndCompared(old);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsReportsOpenWholeAndShowAFix(String name) throws Exception {
    takeOver(name, "check-command");
    for (String run : release.resolve("written").toFile().list()) {
      Path json = release.resolve("written/" + run + "/report.json");
      assertThat(Json.read(Object.class, ReportJson.write(ReportJson.read(json))))
          .isEqualTo(Json.read(Object.class, Files.readString(json)));
    }
    user.swaprace("report", "report.json").expect(1);
    user.file("log.sh", "mkdir \"$1/new\"");
    again("check-command", "--out", "now").expect(0);
    assertThat(user.swaprace("compare", "report.json", "now/report.json").expect(3).out())
        .contains("NOT RETESTED", "tree/a");
    user.file(
        "log.sh",
        "cd \"$1/tree\" && [ \"$(env pwd -P)\" = \"$(realpath \"$1\")/tree\" ] && echo new | dd"
            + " of=a oflag=nofollow,nonblock");
    again("check-command", "--out", "now").expect(0);
    assertThat(user.swaprace("compare", "report.json", "now/report.json").expect(0).out())
        .contains("FIXED", " 0 still open")
        .doesNotContain("NOT RETESTED");
  }

  @Test
  void anOlderIdListsWhatItCoversAndCanBeRewritten() throws Exception {
    Report old = takeOver("3eff070", "check-command");
    user.file(
        "log.sh",
        Files.readString(user.home.resolve("log.sh"))
            + "\n[ -L \"$1/b\" ] || echo new > \"$1/b\"\n");
    user.file(
        "accepted.txt",
        "# Reviewed.\n"
            + Files.readString(user.home.resolve("accepted.txt"))
            + "0123abcd Another project's.\n");
    assertThat(again("check-command", "--accepted", "accepted.txt").expect(0).out())
        .containsPattern(
            "The accepted id "
                + failing(old).get(0)
                + " is an older release's, and now covers .*<root>/b")
        .contains("swaprace migrate " + user.home + "/accepted.txt swaprace-report/report.json");

    user.swaprace("migrate", "accepted.txt", "swaprace-report/report.json").expect(0);
    assertThat(user.home.resolve("accepted.txt"))
        .content()
        .startsWith("# Reviewed.\nversion 1\n")
        .contains("0123abcd Another project's.")
        .doesNotContain(failing(old));
    assertThat(again("check-command", "--accepted", "accepted.txt").expect(0).out())
        .doesNotContain("older release");
    user.file(
        "log.sh",
        Files.readString(user.home.resolve("log.sh")) + "[ -L \"$1/c\" ] || echo new > \"$1/c\"\n");
    again("check-command", "--accepted", "accepted.txt").expect(1);
  }

  @ParameterizedTest
  @MethodSource("releasesWithExamples")
  void theJavaExamplesOfItsGuidesPass(String name) throws Exception {
    List.of("python3", "curl").forEach(User::program);
    checkOut(name);
    compile();
    assertThat(user.junit("-c=example.GuidesTest", "-Djqwik.database=").expect(0).out())
        .containsPattern("\\d\\d tests successful")
        .contains(" 0 tests skipped", " 0 tests aborted");
  }

  @ParameterizedTest
  @MethodSource("releasesWithExamples")
  void theCommandLinesOfItsGuidesExitAsTheyDid(String name) throws Exception {
    List.of("python3", "curl").forEach(User::program);
    checkOut(name);
    compile();
    for (String line : Files.readAllLines(user.home.resolve("commands"))) {
      String[] codeAndCommand = line.split(" ", 2);
      shell("exec </dev/null; " + codeAndCommand[1]).expect(Integer.parseInt(codeAndCommand[0]));
    }
  }

  @Test
  void everyFlagIsStillTaken() throws Exception {
    Map<String, String> help = new HashMap<>();
    for (String name : RELEASES) {
      for (String line : Files.readAllLines(Path.of("../releases", name, "flags"))) {
        String[] words = line.split(" ");
        if (!help.containsKey(words[0])) {
          help.put(words[0], user.swaprace(words[0], "--help").expect(0).out());
        }
        assertThat(help.get(words[0])).contains(" " + words[1] + (line.endsWith("=") ? "" : " "));
      }
    }
    assertThat(help).hasSize(11);
  }
}
