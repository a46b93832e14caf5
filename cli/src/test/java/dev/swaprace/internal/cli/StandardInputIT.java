package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input that was meant for the target reaches it, or the run says that it did not. */
class StandardInputIT {
  private static final String SCRIPT =
      "sh -c 'ls -d \"$0\"; while read n; do [ -L \"$0/$n\" ] || echo hi > \"$0/$n\"; done' {root}";

  private ReviewerShell shell;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    shell = new ReviewerShell(directory);
    Files.writeString(directory.resolve("names"), "log\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "echo log | swaprace check -- " + SCRIPT,
        "swaprace check -- " + SCRIPT + " < names",
        "echo log | swaprace check -- sh -c 'mkdir \"$0/d\"; cat /dev/stdin' {root}"
      })
  void inputThatIsLeftWaitingIsInconclusive(String line) throws Exception {
    assertThat(shell.expect(3, line)).contains("Add --stdin -");
  }

  @Test
  void inputThatTheTargetDoesNotWantIsLeftAlone() throws Exception {
    assertThat(shell.expect(0, "echo log | { swaprace check -- mkdir {root}/d && cat; }"))
        .endsWith("\nlog\n");
  }

  @Test
  void ourInputIsPassedOnAndSoIsThatOfAReplay() throws Exception {
    assertThat(shell.expect(1, "echo log | swaprace check --stdin - -- " + SCRIPT))
        .contains("<outside>/log");
    assertThat(shell.expect(1, "echo log | swaprace replay swaprace-report/report.json"))
        .contains("<outside>/log");
  }

  @Test
  void anInputThatGivesNothingBlocksNothingAndIsNamed() throws Exception {
    String idle = "rm -f pipe; mkfifo pipe; exec 0<> pipe; swaprace check ";
    assertThat(shell.expect(0, idle + "-- " + SCRIPT))
        .contains("reads its standard input, which was empty");
    assertThat(shell.expect(0, "true | swaprace check --stdin - -- " + SCRIPT))
        .contains("is empty");
    assertThat(shell.expect(2, "swaprace check --stdin - -- " + SCRIPT + " <&-"))
        .contains("is closed");
    assertThat(shell.expect(2, idle + "--stdin - --timeout 200ms -- " + SCRIPT))
        .contains("neither ended nor gave more");
  }

  @Test
  void aJavaMethodGetsTheInputAfreshInEachRun() throws Exception {
    new User(shell.directory())
        .compile(
            "Logs",
            ".",
            """
            public class Logs {
              public static void main(String[] root) throws IOException {
                Files.createDirectory(Path.of(root[0], "d"));
                try (Scanner names = new Scanner(System.in)) {
                  while (names.hasNext()) Files.writeString(Path.of(root[0], names.next()), "hi");
                }
              }
            }\
            """);
    assertThat(
            shell.expect(1, "swaprace check --stdin names --class-path classes --java Logs {root}"))
        .contains("<outside>/log")
        .doesNotContain("static state");
    assertThat(shell.expect(3, "swaprace check --class-path classes --java Logs {root} < names"))
        .contains("Add --stdin -");
  }
}
