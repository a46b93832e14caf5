package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.stored.StoredReports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * No file and no console holds a secret, and a replay still gets each. All of them here are made
 * up.
 */
class SecretsIT {
  /**
   * It races only if it is given all that it was given at first, and names its file for a secret.
   */
  private static final String JOB =
      """
      read line
      [ "$(echo "$line $API_TOKEN $2 $3" | tr -dc 0-9)" = 11223344 ] || { echo "bad: $line $*"; env | grep ^PLAIN; exit 1; }
      [ -L "$1/$API_TOKEN" ] || echo new > "$1/$API_TOKEN"
      """;

  private static final String CHECK =
      "echo made-up-11 | DB_SECRET=made-up-44 swaprace check --reach contents --moves symlink"
          + " --stdin - --env API_TOKEN=made-up-22 %s -- bash {here}/job.sh {root}"
          + " --password=made-up-33 made-up-44";

  private ReviewerShell shell;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    shell = new ReviewerShell(directory);
    Files.writeString(directory.resolve("job.sh"), JOB);
  }

  /** Run a line, and check that neither it nor the files in "out" give a secret away. */
  private String clean(int code, String line) throws Exception {
    String printed = shell.expect(code, line);
    assertThat(printed + shell.expect(0, "find out -type f -exec cat {} +"))
        .doesNotContain("made-up");
    return printed;
  }

  @Test
  void aReplayAsksForWhatIsWithheldAndThenFindsTheSameId() throws Exception {
    String printed = clean(1, CHECK.formatted("--out out --saved out/saved --save"));
    String replay = printed.replaceFirst("(?s).*Replay  ([^\n]*).*", "$1");
    assertThat(replay)
        .endsWith("# set SWAPRACE_SECRET_1, DB_SECRET, API_TOKEN; pipe in the same input");
    assertThat(clean(2, "exec </dev/null; " + replay))
        .contains(
            "the target's input",
            "API_TOKEN=<withheld> (set API_TOKEN)",
            "--password=<withheld> (set SWAPRACE_SECRET_1)",
            "(set DB_SECRET)");
    assertThat(
            clean(
                1,
                "echo made-up-11 | API_TOKEN=made-up-22 SWAPRACE_SECRET_1=made-up-33"
                    + " DB_SECRET=made-up-44 "
                    + replay))
        .contains("Finding " + replay.split(" ")[3])
        .doesNotContain("another line");
    assertThat(clean(1, CHECK.formatted("--out out/again --saved out/saved")))
        .contains("still does harm")
        .doesNotContain("no longer applies");
  }

  @Test
  void outputThatEchoesTheEnvironmentOrTheInputIsMasked() throws Exception {
    assertThat(
            clean(
                3,
                "echo made-up words | PLAIN=made-up-value swaprace check --out out --stdin - --"
                    + " bash {here}/job.sh {root} --token made-up"))
        .contains(
            "Output: bad: <withheld:--stdin> <root> --token <withheld",
            "Output: PLAIN=<withheld:$PLAIN>");
    clean(2, "swaprace check --env made-up-55 -- true");
    clean(0, "swaprace audit --out out -- sh -c 'mkdir \"$PWD/d\"' https://me:made-up@example.org");
  }

  @Test
  void aScenarioFileGivesItsOwnValuesToAReplay() throws Exception {
    Files.writeString(
        shell.directory().resolve("job.yaml"),
        """
        command: [bash, "{dir}/job.sh", "{root}", --password=made-up-33, "44"]
        env: {API_TOKEN: made-up-22}
        stdin-text: made-up-11
        reach: contents
        moves: [symlink]
        """);
    assertThat(clean(1, "swaprace run --out out job.yaml")).doesNotContain("# set");
    assertThat(clean(1, "swaprace replay out/report.json </dev/null"))
        .doesNotContain("another line");
  }

  @Test
  void aReportOfFormat1ReplaysFromItsValuesAndSpreadsNone() throws Exception {
    Path written = Path.of("src/test/resources/holding-secrets.json");
    Files.writeString(
        shell.directory().resolve("old.json"),
        Files.readString(written).replace("/tmp/swaprace-release", shell.directory().toString()));
    clean(1, CHECK.formatted("--out out"));
    assertThat(shell.scenario("out").findings())
        .extracting(Finding::id)
        .isEqualTo(
            StoredReports.load(written).scenarios().get(0).findings().stream()
                .map(Finding::id)
                .toList());
    assertThat(clean(1, "swaprace compare --out out/both old.json out/report.json"))
        .contains("1 still open, 0 new")
        .doesNotContain("retested");
    assertThat(clean(1, "DB_SECRET=made-up-44 swaprace replay old.json </dev/null"))
        .doesNotContain("another line");
    clean(1, "DB_SECRET=made-up-44 swaprace report --out out/anew old.json");
    assertThat(shell.directory().resolve("out/anew/report.json"))
        .content()
        .contains("\"formatVersion\": 2");
  }
}
