package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuditCommandIT {
  @TempDir Path directory;
  private ReviewerShell shell;

  @BeforeEach
  void createFiles() throws Exception {
    shell = new ReviewerShell(directory);
    shell.expect(0, "mkdir -p data/old && touch data/old/a data/old/b");
  }

  private void compileWiper() throws Exception {
    Files.writeString(
        directory.resolve("Wipe.java"),
        """
        class Wipe {
          public static void main(String[] arguments) {
            new java.io.File(arguments[0]).delete();
            if (arguments.length > 1) Runtime.getRuntime().halt(0);
          }
        }
        """);
    shell.expect(0, "javac Wipe.java");
  }

  @Test
  void aCommandsCallsAreFlaggedAndItsOutputIsKept() throws Exception {
    String output =
        shell.expect(
            0,
            "swaprace audit --watch data -- sh -c 'cd data; [ -f old/a ] && echo x > old/a; echo"
                + " hello'");
    assertThat(output).startsWith("hello\n").contains("such as open " + directory + "/data/old/a");
    assertThat(shell.scenario("swaprace-report").findings())
        .map(Finding::rule)
        .containsExactlyInAnyOrder("multi-component", "follows-leaf", "check-then-use");
  }

  @Test
  void aScriptsFlagsNameItsLinesAndLeaveItsTestsOut() throws Exception {
    Files.writeString(
        directory.resolve("store.py"),
        """
        import os
        def _drop(path):
            os.unlink(path)
        def evict(path):
            _drop(path)
        """);
    Files.writeString(
        directory.resolve("test_store.py"),
        """
        import os, store
        def test_evict(path):
            open(path, "w").close()
            os.stat(path)
            store.evict(path)
        test_evict(os.getcwd() + "/data/new")
        """);
    assertThat(shell.expect(0, "swaprace audit --watch data -- /usr/bin/python3 test_store.py"))
        .contains(
            "store.py _drop, reached through store.py evict, by the test test_store.py test_evict",
            "2 calls by the tests themselves");
    assertThat(shell.scenario("swaprace-report").findings())
        .map(flag -> flag.rule() + " " + flag.site().label())
        .containsExactly("absolute-path store.py:3");
    assertThat(
            shell.expect(
                3,
                "swaprace audit --watch data --exclude 'st*.py' -- /usr/bin/python3 test_store.py"))
        .contains("1 call in excluded code");
  }

  @Test
  void nodesFlagsNameTheirLinesWithNothingWatched() throws Exception {
    Files.writeString(directory.resolve("wipe.cjs"), "\nrequire('fs').unlinkSync('data/old/a');\n");
    shell.expect(0, "swaprace audit -- " + User.program("node") + " wipe.cjs");
    assertThat(shell.scenario("swaprace-report").findings())
        .map(flag -> flag.site().label())
        .contains("wipe.cjs:2");
  }

  @Test
  void descriptorRelativeCallsPassAndAbsoluteOnesFailWhenAsked() throws Exception {
    shell.expect(
        0,
        "swaprace audit --fail-on warning --watch data -- sh -c 'exec 3<data/old; unlink"
            + " /proc/self/fd/3/a'");
    assertThat(shell.expect(1, "swaprace audit --fail-on warning -- unlink $PWD/data/old/b"))
        .contains("absolute-path", "Confirm swaprace check");
  }

  @ParameterizedTest
  @CsvSource({
    "-- true,saw no call",
    "-- rm data/none,exited with 1",
    "--jvm -- rm data/old/a,No JVM took the agent"
  })
  void anAuditThatProvesNothingIsInconclusive(String arguments, String reason) throws Exception {
    assertThat(shell.expect(3, "swaprace audit " + arguments)).contains(reason);
  }

  @Test
  void everyJvmUnderTheCommandMergesIntoOneReport() throws Exception {
    compileWiper();
    shell.expect(
        0,
        "swaprace audit --jvm --out 'a, \"b\"' -- sh -c 'java Wipe data/old/a & java Wipe"
            + " data/old/b; wait; java Wipe data/old'");
    assertThat(shell.scenario("a, \"b\"").findings())
        .map(finding -> finding.site().label() + " x" + finding.count())
        .containsExactly("Wipe.java:3 x3");
  }

  @Test
  void theJournalOfAKilledJvmCanBeRendered() throws Exception {
    compileWiper();
    shell.expect(3, "swaprace audit --jvm --out killed -- java Wipe data/old/a halt");
    assertThat(shell.expect(3, "swaprace report killed/jvms"))
        .contains("Wipe.java:3", "was killed");
  }

  @ParameterizedTest
  @CsvSource({
    "--jvm,nothing to audit",
    "-- ./none,does not exist",
    "--include a -- true,Add --jvm",
    "--accepted none -- true,no such file"
  })
  void badInputGetsOneLine(String arguments, String message) throws Exception {
    assertThat(shell.expect(2, "swaprace audit " + arguments)).contains(message).hasLineCount(1);
  }
}
