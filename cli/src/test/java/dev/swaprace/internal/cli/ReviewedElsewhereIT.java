package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.model.Harm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A report says where it comes from, and serves a reviewer who has another checkout. */
@Tag("slow")
class ReviewedElsewhereIT {
  private static final String CHECK =
      "check --moves symlink --fixture fixture -- bash {here}/log.sh {root}";

  @TempDir Path directory;
  private ReviewerShell shell;
  private String commit;

  @BeforeEach
  void checkOut() throws Exception {
    shell = new ReviewerShell(directory);
    Files.createDirectories(directory.resolve("ci/app/fixture"));
    Files.writeString(directory.resolve("ci/app/fixture/a"), "a");
    Files.writeString(
        directory.resolve("ci/app/log.sh"),
        "[ -L \"$1/a\" ] && exit\n\t# <b>between</b>\necho new > \"$1/a\"\n");
    Files.writeString(
        directory.resolve("ci/app/s.yaml"),
        "fixture: fixture\nmoves: symlink\ncommand: [bash, '{dir}/log.sh', '{root}']");
    commit =
        shell
            .expect(
                0,
                "cd ci && git init -q && git add . && git -c user.name=t -c"
                    + " user.email=t@example.invalid commit -qm a && git rev-parse HEAD && git"
                    + " clone -q . ../mine")
            .strip();
  }

  @ParameterizedTest
  @ValueSource(strings = {CHECK, "run s.yaml"})
  @Tag("bulk")
  void aReplayRunsTheReviewersOwnCheckout(String command) throws Exception {
    shell.expect(1, "cd ci/app && swaprace " + command);
    shell.expect(
        0,
        "mv ci/app/swaprace-report download && echo 'echo new | dd of=$1/a oflag=nofollow' >"
            + " mine/app/log.sh");
    String replay = "swaprace replay " + directory.resolve("download/report.json");
    assertThat(shell.expect(0, "cd mine && " + replay + "; [ $? != 1 ]"))
        .contains("Replaying in " + directory + "/mine/app.")
        .doesNotContain("RED");
    assertThat(shell.expect(1, replay)).contains("where the report was made");
    shell.expect(1, "rm -rf ci && cd mine/app && git checkout -q . && " + replay);
    assertThat(shell.expect(2, replay))
        .contains("checkout of the same project", commit)
        .hasLineCount(1);
  }

  @Test
  void aReportKeepsItsSourceCommitAndCommandAndAFlagIsNeverRed() throws Exception {
    shell.expect(1, "cd ci/app && echo b > fixture/a && swaprace " + CHECK);
    String flag =
        shell.scenario("ci/app/swaprace-report").findings().stream()
            .filter(finding -> finding.harm() == Harm.AUDIT)
            .findFirst()
            .orElseThrow()
            .id();
    assertThat(shell.expect(0, "cd ci/app && swaprace replay swaprace-report/report.json " + flag))
        .contains("AUDIT ONLY", flag, "Next: Nothing was attacked")
        .doesNotContain("RED", "GREEN");

    shell.expect(
        1,
        "mv ci/app/swaprace-report download && rm -rf ci && swaprace report download/report.json");
    for (String name : List.of("report.html", "report.md", "junit.xml", "report.sarif")) {
      assertThat(directory.resolve("swaprace-report/" + name))
          .content()
          .contains(commit + ", with uncommitted changes", "swaprace check --moves symlink")
          .containsPattern("20\\d\\d-\\d\\d-\\d\\d.\\d\\d:");
    }
    assertThat(directory.resolve("swaprace-report/report.html"))
        .content()
        .contains(
            "<figcaption>app/log.sh</figcaption>",
            "# &lt;b&gt;between",
            "<b>check</b>",
            "<b>use</b>")
        .contains(
            "Race window",
            "Anyone who can replace the root itself",
            "The root started with only a.");
  }
}
