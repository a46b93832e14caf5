package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Suite;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Python that forks for each run gives the verdict that fresh ones would. */
@Tag("slow")
class ForkingRunnersIT {
  @TempDir Path place;

  private static List<String> reused(User.Result result) {
    return result.scenario().coverage().suite().lines().stream()
        .filter(line -> line.reason().startsWith("An earlier run"))
        .map(Suite.Reached::line)
        .toList();
  }

  /** The thread starts with the file of tests, or before it and is needed to load that. */
  @ParameterizedTest
  @ValueSource(strings = {"", "import store"})
  void codeThatWorksOnAThreadFromItsImportIsRaced(String conftest) throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("conftest.py", conftest)
        .file(
            "test_store.py",
            PythonProject.tests("store", "save") + "store.pool.submit(int).result()")
        .file(
            "store.py",
            """
            import os
            from concurrent.futures import ThreadPoolExecutor
            pool = ThreadPoolExecutor(1)
            pool.submit(int).result()
            def save(path):
                pool.submit(write, path).exception()
            """
                + PythonProject.writer("write", false));

    assertThat(project.test().expect(1).out()).contains("write checks for a link at store.py:8");
  }

  @Test
  void aTestGetsWhatAnotherFileImports() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("app/__init__.py", "")
        .file("app/store.py", "import os\n" + PythonProject.writer("save", false))
        .file("test_other.py", "import app.store\ndef test_nothing(): pass")
        .file(
            "test_store.py",
            """
            import app
            def test_save(tmp_path):
                (tmp_path / "f").write_text("old")
                app.store.save(tmp_path / "f")
            """);

    assertThat(project.test().expect(1).out()).contains("save checks for a link at store.py:3");
  }

  @Test
  void aWatchdogDoesNotHoldUpATestThatFails() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("test_store.py", PythonProject.tests("store", "save"))
        .file("store.py", "import os\n" + PythonProject.writer("save", true))
        .file(
            "conftest.py",
            "import faulthandler, sys\n"
                + "faulthandler.dump_traceback_later(3600, file=sys.__stderr__)");

    // One run that waited out its time-out would take the whole budget.
    project.test("--timeout", "5m", "--budget", "2m").expect(0);
  }

  /** There are more files than runners are kept. */
  @Test
  @Tag("bulk")
  void aRunnerThatTurnsToAnotherFileForgetsThatFileAndNotItsOwnStart() throws Exception {
    PythonProject project = new PythonProject(place);
    project.user.file("conftest.py", "");
    List<String> modules = IntStream.range(0, 10).mapToObj(number -> "store" + number).toList();
    for (String module : modules) {
      project
          .user
          .file("test_" + module + ".py", PythonProject.tests(module, "save"))
          .file(module + ".py", "import os\n" + PythonProject.writer("save", true));
    }
    project.test("--jobs", "1").expect(0);

    project.user.file("store0.py", "import os\n" + PythonProject.writer("save", false));
    assertThat(reused(project.test("--jobs", "1").expect(1)))
        .containsAll(modules.stream().skip(1).map(module -> module + ".py:5").toList());

    project.user.file("conftest.py", "import os\nos.O_NOFOLLOW = 0");
    assertThat(project.test("--jobs", "1").expect(1).errors()).hasSize(modules.size());
  }

  @Test
  void aTempDirectoryThatIsMadeAsTheTestsLoadHoldsTheFilesThatAreRaced() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("store.py", "import os\n" + PythonProject.writer("save", false))
        .file(
            "testutils.py",
            """
            import os, tempfile
            TOP = tempfile.mkdtemp()
            def sample():
                path = os.path.join(tempfile.mkdtemp(dir=TOP), "f")
                open(path, "w").close()
                return path
            """)
        .file(
            "test_store.py",
            """
            import store, testutils
            def test_save():
                store.save(testutils.sample())
            """);

    assertThat(project.test().expect(1).out())
        .contains("checks for a link at store.py:3", "Raced 2 of the 2 lines");
  }
}
