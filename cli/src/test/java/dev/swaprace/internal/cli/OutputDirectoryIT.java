package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An output directory never shows one run's verdict as another's. */
class OutputDirectoryIT {
  /** It does harm in the first schedules, and then waits in a later one once it has said so. */
  private static final String[] SLOW_RED = {
    "check",
    "--timeout",
    "5m",
    "--budget",
    "5m",
    "--reach",
    "contents",
    "--",
    "sh",
    "-c",
    ": >> \"$1/waiting\"; if [ -p \"$0/g\" ]; then echo >> \"$1/waiting\"; until [ -e \"$1/go\" ];"
        + " do sleep 0.1; done; exit; fi; echo > \"$0/f\"; echo > \"$0/g\"",
    "{root}",
    "{here}"
  };

  private User user;
  private Path json;

  @BeforeEach
  void beGreen(@TempDir Path home) throws Exception {
    user = new User(home);
    user.prefix.addAll(List.of("env", "--default-signal=INT"));
    json = home.resolve("swaprace-report/report.json");
    user.swaprace("check", "--", "mkdir", "{root}/d").expect(0);
  }

  private Process startWaiting(String... arguments) throws IOException {
    Process process = user.start(arguments);
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> user.home.resolve("waiting").toFile().length() > 0);
    return process;
  }

  private User.Result signal(Process process, String signal) throws Exception {
    User.run(user.home, Map.of(), "sh", "-c", "kill -" + signal + " " + process.pid());
    return user.finish(process);
  }

  @ParameterizedTest
  @CsvSource({"INT,130", "TERM,143"})
  void anInterruptedSearchWritesWhatItFound(String signal, int code) throws Exception {
    User.Result result = signal(startWaiting(SLOW_RED), signal).expect(code);
    assertThat(result.err()).contains("Interrupted", "RED");
    assertThat(result.scenario().reasons()).singleElement().asString().contains("interrupted");
    assertThat(result.harms()).contains("error overwrite planted");
    user.swaprace("replay", json.toString(), result.errors().get(0).id()).expect(1);
  }

  @Test
  void aKilledSearchLeavesNoReport() throws Exception {
    signal(startWaiting(SLOW_RED), "KILL");
    assertThat(json.getParent()).isEmptyDirectory();
  }

  @Test
  void anInterruptedAuditWritesWhatItSaw() throws Exception {
    User.Result result =
        signal(startWaiting("audit", "--", "sh", "-c", "echo > $PWD/waiting; sleep 300"), "TERM")
            .expect(143);
    assertThat(result.scenario().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(result.scenario().findings()).isNotEmpty();
  }

  @Test
  void twoRunsAtOnceKeepBothResultsAndSaySo() throws Exception {
    Process first = startWaiting(SLOW_RED);
    assertThat(user.swaprace("check", "--", "mkdir", "{root}/d").expect(0).err())
        .contains("Another run is using swaprace-report");
    user.file("go", "");
    assertThat(first.waitFor()).isOne();
    Report report = ReportJson.read(json);
    assertThat(report.verdict()).isEqualTo(Verdict.RED);
    String other = report.notes().get(0).replaceFirst(".* but in (.*)\\.", "$1");
    assertThat(ReportJson.read(user.home.resolve(other + "/report.json")).verdict())
        .isEqualTo(Verdict.GREEN);
  }

  @Test
  void badInputLosesNoResult() throws Exception {
    String green = Files.readString(json);
    user.swaprace("check", "--fixture", "nowhere", "--", "true").expect(2);
    assertThat(json).hasContent(green);
    user.file(
        "s.yaml",
        "name: red\ncommand: [touch, '{root}/f']\n---\nname: wrong\ncommand: [no-such-program]\n");
    user.swaprace("run", "s.yaml").expect(2);
    assertThat(ReportJson.read(json).scenarios())
        .extracting(ScenarioReport::verdict)
        .containsExactly(Verdict.RED, Verdict.INCONCLUSIVE);
  }
}
