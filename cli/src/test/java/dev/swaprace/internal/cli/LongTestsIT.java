package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An attack does not wait for the rest of a test that has gone on to other things. */
@Tag("slow")
class LongTestsIT {
  @TempDir Path place;

  @Test
  void aTestThatWouldGoOnWithoutEndIsLeft() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "store.py",
            """
            import os
            def save(path):
                if not os.path.islink(path):
                    with open(path, "w") as file:
                        return os.fstat(file.fileno()).st_ino
            def note(path):
                open(path, "x").close()
            """)
        .file(
            "test_store.py",
            """
            import store, time
            def test_save(tmp_path):
                (tmp_path / "f").touch()
                real = (tmp_path / "f").stat().st_ino
                saved = store.save(tmp_path / "f")
                store.note(tmp_path / "a")
                store.note(tmp_path / "b")
                store.note(tmp_path / "c")
                store.note(tmp_path / "d")
                time.sleep(0.2 if saved in (None, real) else 600)
            """);

    User.Result result = project.test("--timeout", "30s", "--budget", "30s").expect(1);

    assertThat(result.scenario().reasons()).isEmpty();
    assertThat(result.out()).contains("a guard is defeated");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pytest", "unittest"})
  void aTestThatSharesASlowSetUpIsSlow(String runner) throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("store.py", "import os\n" + PythonProject.writer("save", false))
        .file(
            "test_store.py",
            """
            import store, tempfile, time, unittest
            def save():
                with tempfile.TemporaryDirectory() as directory:
                    open(directory + "/f", "w").close()
                    store.save(directory + "/f")
            class TestA(unittest.TestCase):
                @classmethod
                def setUpClass(cls):
                    time.sleep(3)
                def test_first(self):
                    pass
                def test_second(self):
                    save()
            class TestB(unittest.TestCase):
                def test_quick(self):
                    save()
            """);
    String python = User.tool("pytest/bin/python");

    User.Result result = project.swaprace("test", "--moves", "symlink", "--", python, "-m", runner);

    assertThat(result.expect(1).out()).contains("test_quick, at").doesNotContain("test_second");
  }

  @ParameterizedTest
  @CsvSource({"os.stat(path), false", "os.unlink(path), true"})
  void aLongTestIsRacedForAnotherWayOnlyIfThatCanOpenAWindow(String first, boolean raced)
      throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "store.py",
            """
            import os
            def save(path):
                open(path, "w").close()
            def renew(path):
                drop(path)
                save(path)
            def drop(path):
                %s
            """
                .formatted(first))
        .file(
            "test_store.py",
            """
            import os, store, time
            def test_quick(tmp_path):
                (tmp_path / "f").touch()
                store.save(tmp_path / "f")
                (tmp_path / "f").touch()
                store.drop(tmp_path / "f")
                (tmp_path / "h").touch()
                store.save(tmp_path / "g")
            def test_long(tmp_path):
                if "SWAPRACE_TEST_SCRATCH" not in os.environ:
                    time.sleep(2)
                (tmp_path / "f").touch()
                store.renew(tmp_path / "f")
            """);

    User.Result result = project.test("--follows-links", "**").expect(raced ? 1 : 0);

    assertThat(result.scenario().coverage().suite().episodes().toString().contains("test_long"))
        .isEqualTo(raced);
  }
}
