package dev.swaprace.internal.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.model.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class AgentIT {
  private static final Path THIS_JDK = Path.of(System.getProperty("java.home"));

  @TempDir Path scratch;
  private Path work;
  private Path out;

  @BeforeEach
  void createFiles() throws IOException {
    work = Files.createDirectory(scratch.resolve("work"));
    out = scratch.resolve("swaprace-report/audit");
    Files.createFile(work.resolve("old"));
  }

  private Launched java(Path jdk, String flag, String act) throws IOException {
    String classes = Path.of("target/test-classes").toAbsolutePath().toString();
    return Launched.start(
        scratch,
        List.of(
            jdk + "/bin/java",
            "-Xmx24m",
            flag,
            "-cp",
            classes,
            "example.app.Host",
            act,
            work.toString()));
  }

  private Launched host(String options, String act) throws IOException {
    return java(THIS_JDK, "-javaagent:" + Launched.AGENT + "=" + options, act);
  }

  private ScenarioReport audit() {
    return ReportJson.read(out.resolve("report.json")).scenarios().get(0);
  }

  @ParameterizedTest
  @MethodSource("dev.swaprace.internal.agent.Launched#jdks")
  void aCheckThenUseShowsBothLines(Path jdk) throws Exception {
    Launched host = java(jdk, "-javaagent:" + Launched.AGENT, "evict").exitsWith(0);
    assertThat(audit().findings())
        .map(Finding::rule)
        .containsExactly("absolute-path", "check-then-use");
    Finding finding = audit().findings().get(1);
    int line = finding.site().frames().get(0).line();
    assertThat(finding.example().timeline())
        .map(event -> event.site().label() + " " + event.subject())
        .containsExactly(
            "Host.java:" + (line - 1) + " " + work + "/old",
            "Host.java:" + line + " " + work + "/old");
    assertThat(host.out()).isEmpty();
    assertThat(host.err())
        .startsWith("audit: AUDIT ONLY, 2 audit flags")
        .contains(finding.id(), "attacked none");
    assertThat(out.resolve("report.html")).content().contains("call Host.evict on box.root()");
  }

  @ParameterizedTest
  @MethodSource("dev.swaprace.internal.agent.Launched#jdks")
  void theHostSeesTheSameResultsExceptionsThreadsClassesAndLibraries(Path jdk) throws Exception {
    String alone = java(jdk, "-Dalone", "outcomes").exitsWith(0).out();
    assertThat(alone).contains("true false true", "FileAlreadyExistsException", "jffi: false");
    assertThat(java(jdk, "-javaagent:" + Launched.AGENT, "outcomes").exitsWith(0).out())
        .isEqualTo(alone);
    assertThat(audit().reasons()).isEmpty();
  }

  @Test
  void theJarPutsOneClassAndNoServiceOnTheClassPath() throws IOException {
    try (ZipFile jar = new ZipFile(Launched.AGENT.toFile())) {
      List<String> files =
          jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();
      assertThat(files)
          .filteredOn(name -> !name.startsWith("META-INF/"))
          .containsExactly("dev/swaprace/agent/Premain.class");
      assertThat(files).noneMatch(name -> name.startsWith("META-INF/services"));
    }
  }

  @Test
  void theUsersFrameIsBlamedWithTheLibraryUnderIt() throws Exception {
    Launched host = host("include=example.app,fail-on=warning", "library").exitsWith(1);
    assertThat(audit().findings())
        .singleElement()
        .matches(finding -> finding.site().label().startsWith("Host.java:"));
    assertThat(host.err()).contains("through example.library.Shredder.shred(Shredder.java:");
  }

  @Test
  void anExcludedPackageIsLeftOutAndCounted() throws Exception {
    assertThat(host("", "library").exitsWith(0).err())
        .contains("example.library.Shredder.shred, reached through example.app.Host.main");
    Files.createFile(work.resolve("old"));
    host("exclude=example.library", "library").exitsWith(0);
    assertThat(audit().findings()).isEmpty();
    assertThat(audit().notes()).anyMatch(note -> note.contains("2 calls in excluded code"));
  }

  @Test
  void aPathUnderADirectoryThatOthersCanWriteComesFirst() throws Exception {
    Files.createDirectories(work.resolve("mine"));
    Files.createDirectories(work.resolve("shared/deep"));
    Files.setPosixFilePermissions(
        work.resolve("shared"), PosixFilePermissions.fromString("rwxrwxrwx"));
    host("", "exposed").exitsWith(0);
    assertThat(audit().findings()).hasSize(2);
    assertThat(audit().findings().get(0).needs())
        .startsWith("write access to " + work + "/shared,");
  }

  @Test
  void anAuditThatSawNoCallIsInconclusive() throws Exception {
    host("", "only load a class").exitsWith(0);
    assertThat(audit().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    host("watch=elsewhere,fail-on=warning", "evict").exitsWith(3);
    assertThat(audit().notes())
        .singleElement()
        .asString()
        .contains("outside the watched directories");
  }

  @Test
  void onlyNewFindingsFailTheHost() throws Exception {
    host("fail-on=warning", "evict").exitsWith(1);
    Files.write(
        scratch.resolve("a,b"),
        audit().findings().stream().map(finding -> finding.id() + " known").toList());
    Files.createFile(work.resolve("old"));
    assertThat(host("fail-on=warning,accepted=a%2Cb", "evict").exitsWith(0).err())
        .contains("2 accepted findings");
  }

  @Test
  void theHostsOwnFailureIsKept() throws Exception {
    host("fail-on=warning", "exit").exitsWith(7);
    assertThat(audit().verdict()).isEqualTo(Verdict.RED);
  }

  @ParameterizedTest
  @CsvSource({
    "wach=x,Unknown agent option \"wach\"",
    "out,out has no value",
    "fail-on=always,\"always\"",
    "accepted=none,no such file",
    "out=work/old,Cannot write to"
  })
  void aWrongOptionIsNamedBeforeTheHostStarts(String options, String message) throws Exception {
    assertThat(host(options, "evict").exitsWith(2).err()).contains(message).hasLineCount(1);
    assertThat(work.resolve("old")).exists();
  }

  @Test
  void callsInTheHostsShutdownHooksAreSeen() throws Exception {
    host("", "hook").exitsWith(0);
    assertThat(audit().findings())
        .singleElement()
        .matches(finding -> finding.example().timeline().get(0).verb().equals("mkdir"));
  }

  @Test
  void memoryStaysBoundedAndCountsExactUnderManyThreads() throws Exception {
    host("", "flood").exitsWith(0);
    assertThat(audit().reasons()).isEmpty();
    assertThat(audit().calls()).isEqualTo(200_000);
    assertThat(audit().findings().get(0).count()).isEqualTo(50_000);
  }

  @Test
  void aKilledJvmLeavesWhatItHadFound() throws Exception {
    Launched host = host("", "hang");
    try {
      Awaitility.await()
          .atMost(Duration.ofSeconds(60))
          .ignoreExceptions()
          .until(() -> audit().findings().size() == 2);
    } finally {
      host.process().destroyForcibly();
    }
    host.exitsWith(137);
    assertThat(audit().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
  }

  @Test
  void jvmsOfOneRunMergeAndAnotherRunStartsAfresh() throws Exception {
    host("run=1", "halt").exitsWith(0);
    host("run=1", "hook").exitsWith(0);
    assertThat(audit().findings()).hasSize(3);
    assertThat(audit().reasons()).singleElement().asString().contains("was killed");
    host("run=2", "hook").exitsWith(0);
    assertThat(audit().findings()).hasSize(1);
    assertThat(audit().verdict()).isEqualTo(Verdict.GREEN);
  }

  @Test
  void anErrorOfTheAgentIsReportedOnceAndTheHostGoesOn() throws Exception {
    String flags = "-javaagent:" + Launched.AGENT + "\n-Dswaprace.interceptor.problems=broken";
    Launched host =
        java(THIS_JDK, "@" + Files.writeString(scratch.resolve("flags"), flags), "evict")
            .exitsWith(0);
    assertThat(work.resolve("old")).doesNotExist();
    assertThat(host.err()).containsOnlyOnce("swaprace-agent: ");
    assertThat(audit().reasons()).anyMatch(reason -> reason.contains("self-test"));
  }

  @ParameterizedTest
  @CsvSource({
    "out=docs, report.md",
    "out=docs, jvms/lock",
    "out=docs, jvms/a-1-2-b.json-seq",
    "'race,out=docs', report.md",
    "'race,out=docs', tests/part-1.json"
  })
  void aUsersFileInTheOutputDirectoryStopsTheHostFromStarting(String options, String name)
      throws Exception {
    Path own = scratch.resolve("docs/" + name);
    Files.createDirectories(own.getParent());
    Files.writeString(own, "mine");
    assertThat(host(options, "none").exitsWith(2).err()).contains("Will not replace " + own);
    assertThat(own).hasContent("mine");
  }
}
