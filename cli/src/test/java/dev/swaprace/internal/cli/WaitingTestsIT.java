package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that wait for a lock, hammer on a file or are slow to load cost the search little. */
@Tag("slow")
class WaitingTestsIT {
  @TempDir Path place;

  private User.Result stealsALockAfter(String seconds) throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "lib.py",
            """
            import os, random, time
            def lock(path):
                end = time.monotonic() + %s
                while time.monotonic() < end:
                    try:
                        return os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
                    except FileExistsError:
                        time.sleep(random.random() / 1000)
                if not os.path.islink(path):
                    open(path, "w").close()
            """
                .formatted(seconds))
        .file(
            "test_lib.py", "import lib\ndef test_lock(tmp_path):\n    lib.lock(tmp_path / 'l')\n");
    return project.swaprace("test", "--follows-links", "**", "--", project.pytest, "-q");
  }

  @Test
  void whatComesAfterAWaitUntilADeadlineIsRaced() throws Exception {
    assertThat(stealsALockAfter("0.4").expect(1).errors())
        .map(finding -> finding.site().label())
        .containsOnly("lib.py:10");
  }

  @Test
  void aWaitThatOutlastsTheTimeOutIsNamed() throws Exception {
    assertThat(stealsALockAfter("600").expect(0).out())
        .contains("lib.py:6 was still trying again at the time-out");
  }

  @Test
  void aRunThatWaitsForEverEndsWithoutItsRunnerAndItsRetriesAreNotAttacked() throws Exception {
    try (ServerSocketChannel counter = ServerSocketChannel.open()) {
      counter.bind(new InetSocketAddress("127.0.0.1", 0), 1000).configureBlocking(false);
      PythonProject project = new PythonProject(place);
      project
          .user
          .file(
              "lib.py",
              """
              import os, time
              def lock(path):
                  while True:
                      try:
                          os.makedirs(os.path.dirname(path), exist_ok=True)
                          return os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL))
                      except OSError:
                          time.sleep(0.002)
              """)
          .file(
              "test_lib.py",
              """
              import lib, socket
              socket.create_connection(("127.0.0.1", %d)).close()
              def test_lock(tmp_path):
                  lib.lock(str(tmp_path / "a" / "b" / "lock"))
              """
                  .formatted(counter.socket().getLocalPort()));
      User.Result result =
          project
              .swaprace(
                  "test",
                  "--follows-links",
                  "**",
                  "--jobs",
                  "1",
                  "--timeout",
                  "500ms",
                  "--",
                  project.pytest)
              .expect(0);
      assertThat(result.scenario().schedules()).isLessThan(60);
      int starts = 0;
      for (SocketChannel start; (start = counter.accept()) != null; starts++) {
        start.close();
      }
      assertThat(starts).as("the starts of pytest").isBetween(2, 3);
    }
  }

  @Test
  void aStressTestIsNotRacedForALineThatACalmOneReaches() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "lib.py",
            """
            import os
            def touch(path, times):
                for _ in range(times):
                    os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW))
            """)
        .file(
            "test_lib.py",
            """
            import lib
            def test_calm(tmp_path):
                (tmp_path / "f").touch()
                lib.touch(tmp_path / "f", 1)
            def test_stress(tmp_path):
                lib.touch(tmp_path / "f", 100)
            """);
    assertThat(project.test().expect(0).scenario().coverage().suite().episodes().toString())
        .contains("test_calm")
        .doesNotContain("test_stress");
  }

  /** The first fails if its file is loaded twice, and the second if two runners live at once. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "open(scratch + '/' + __name__, 'x').close()",
        "held = socket.socket(socket.AF_UNIX); held.bind(chr(0) + scratch[-90:])"
      })
  void aRunnerIsKeptForTheNextRoundUnlessItMayHoldAPort(String atImport) throws Exception {
    PythonProject project = new PythonProject(place);
    for (String name : List.of("a", "b")) {
      project
          .user
          .file(name + ".py", "import os\n" + PythonProject.writer("save", true))
          .file(
              "test_" + name + ".py",
              """
              import os, socket
              scratch = os.environ.get("SWAPRACE_TEST_SCRATCH")
              if scratch: %s
              """
                      .formatted(atImport)
                  + PythonProject.tests(name, "save"));
    }
    assertThat(project.test("--jobs", "1").expect(0).out()).contains("Raced 4 of the 4 lines");
  }
}
