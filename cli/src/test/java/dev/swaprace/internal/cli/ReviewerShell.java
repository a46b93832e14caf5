package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Run the built distribution in a directory, as a reviewer of reports would. */
record ReviewerShell(Path directory) {
  private static final Path LAUNCHER = Path.of(User.installed("swaprace/bin/swaprace"));

  /**
   * Run a shell line in which {@code swaprace} is the command, check its exit code, and return all
   * it printed.
   */
  String expect(int code, String line) throws Exception {
    Path log = directory.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", line)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("SWAPRACE_ARCHIVE", User.installed("classes.jsa"));
    builder
        .environment()
        .merge(
            "PATH",
            LAUNCHER.getParent() + ":" + System.getProperty("java.home") + "/bin",
            (rest, ours) -> ours + ":" + rest);
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("it ended").isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
    String output = Files.readString(log);
    assertThat(process.exitValue()).as(output).isEqualTo(code);
    return output;
  }

  ScenarioReport scenario(String out) {
    return ReportJson.read(directory.resolve(out).resolve("report.json")).scenarios().get(0);
  }
}
