package dev.swaprace.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Action's script says what happened, whatever the command did. */
class ActionTest {
  @TempDir Path place;

  private record Step(int exit, String log, String summary, String outputs) {}

  /** Run it with a launcher that writes some files and exits. */
  private Step step(String against, String files, int exit, String... arguments) throws Exception {
    Path launcher =
        Files.writeString(
            place.resolve("launcher"),
            "#!/bin/sh\necho \"$@\"; mkdir -p out\nfor f in %s; do echo $f >out/new; mv out/new out/$f; done\nexit %d\n"
                .formatted(files, exit));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    Path summary = Files.writeString(place.resolve("summary"), "");
    Path outputs = Files.writeString(place.resolve("outputs"), "");
    List<String> command =
        new ArrayList<>(
            List.of(Path.of("../.github/race").toAbsolutePath().toString(), launcher.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command).directory(place.toFile()).redirectErrorStream(true);
    builder
        .environment()
        .putAll(
            Map.of(
                "AGAINST",
                against,
                "OUT",
                "out",
                "GITHUB_STEP_SUMMARY",
                summary.toString(),
                "GITHUB_OUTPUT",
                outputs.toString()));
    Process process = builder.start();
    String log = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new Step(process.waitFor(), log, Files.readString(summary), Files.readString(outputs));
  }

  @Test
  void aPullRequestIsComparedWithItsBaseAndItsSummaryIsTheReview() throws Exception {
    Step step =
        step("HEAD", "report.md report.sarif comparison.md", 1, "test", "--", "make", "--against");

    assertThat(step.log()).endsWith("test --against HEAD -- make --against\n");
    assertThat(List.of(step.exit(), step.summary(), step.outputs()))
        .containsExactly(1, "comparison.md\n", "sarif=true\n");
    assertThat(step("HEAD", "report.md", 0, "test", "--against", "v1").log())
        .isEqualTo("test --against v1\n");
  }

  @Test
  void aComparisonNeedsNoReportAndAnOldReportIsNoResult() throws Exception {
    assertThat(step("", "report.md report.sarif", 0, "test").summary()).isEqualTo("report.md\n");

    assertThat(step("", "comparison.md", 0, "compare"))
        .isEqualTo(new Step(0, "compare\n", "comparison.md\n", ""));
    Step refused = step("", "", 2, "test");
    assertThat(refused.log()).contains("could not start");
    assertThat(List.of(refused.exit(), refused.summary(), refused.outputs()))
        .containsExactly(2, "", "");
    assertThat(step("", "", 0, "test").exit()).isOne();
  }
}
