package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.internal.model.report.Suite;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that other code makes while production code is at work do not change its verdict. */
@Tag("slow")
class OthersCallsIT {
  @TempDir Path place;
  private PythonProject project;

  @BeforeEach
  void layOut() throws Exception {
    project = new PythonProject(place);
  }

  @Test
  void aToolThatMeasuresCoverageHidesNoWindow() throws Exception {
    project
        .user
        .file("pytest.ini", "[pytest]\naddopts = --cov=.\n")
        .file("test_store.py", PythonProject.tests("store", "save"))
        .file(
            "store.py",
            """
            import os
            def save(path):
                os.unlink(path)
                exec(compile("text = 'new'", path + ".template", "exec"))
                open(path, "w").close()
            """);

    User.Result result = project.test("--follows-links", "**").expect(1);

    assertThat(result.errors()).map(Finding::flaw).containsOnly(Flaw.OPEN_WINDOW);
    assertThat(result.scenario().reasons()).isEmpty();
  }

  @Test
  void aLookOfTheTeardownMakesNoGuard() throws Exception {
    project
        .user
        .file(
            "store.py",
            """
            import os
            def create(top):
                if os.path.exists(top):
                    raise FileExistsError(top)
                os.mkdir(top)
                os.mkdir(top + "/sub")
            """)
        .file(
            "test_store.py",
            """
            import os, shutil, store
            def test_create(request):
                request.addfinalizer(lambda: os.path.exists("made") and shutil.rmtree("made"))
                store.create("made")
            """);

    assertThat(project.test("--follows-links", "**").expect(1).errors())
        .map(Finding::flaw)
        .containsOnly(Flaw.OPEN_WINDOW);
  }

  @Test
  void aScriptThatARunWritesCountsAtTheLineThatStartsIt() throws Exception {
    project
        .user
        .file("test_store.py", PythonProject.tests("store", "hook"))
        .file(
            "store.py",
            """
            import subprocess, sys, tempfile
            def hook(path):
                with tempfile.NamedTemporaryFile("w", suffix=".py") as script:
                    print("import sys; open(sys.argv[1]).close()", file=script, flush=True)
                    subprocess.run([sys.executable, "-S", script.name, path], check=True)
            """);

    User.Result result = project.test("--follows-links", "**").expect(0);

    assertThat(result.scenario().coverage().suite().lines())
        .map(Suite.Reached::line)
        .contains("store.py:5")
        .allMatch(line -> line.startsWith("store.py:"));
  }

  @Test
  void aScriptThatATestCopiesAndRunsIsRaced() throws Exception {
    project
        .user
        .file(
            "tool.py",
            "import os, sys\n" + PythonProject.writer("save", false) + "save(sys.argv[1])")
        .file(
            "test_tool.py",
            """
            import shutil, subprocess, sys
            def test_tool(tmp_path):
                (tmp_path / "f").write_text("old")
                copy = shutil.copy("tool.py", tmp_path)
                subprocess.run([sys.executable, "-S", copy, tmp_path / "f"], check=True)
            """);

    assertThat(project.test("--fail-fast").expect(1).errors())
        .map(Finding::flaw)
        .contains(Flaw.DEFEATED_GUARD);
  }

  @Test
  void aLookOfTheTestsBetweenTwoCallsMakesNoGuardOfAResolvedPath() throws Exception {
    project
        .user
        .file(
            "store.py",
            """
            import os
            class Store:
                def __init__(self, path):
                    self.path = path
                    self.real = os.path.realpath(os.path.dirname(path))
                    os.path.islink(os.path.join(self.real, os.path.basename(path)))
                def save(self):
                    open(self.path + ".new", "w").close()
            """)
        .file(
            "test_store.py",
            """
            import os, store
            def test_save(tmp_path):
                (tmp_path / "d").mkdir()
                made = store.Store(str(tmp_path / "d/f"))
                os.path.exists(tmp_path / "d/f")
                made.save()
            """);

    assertThat(project.test("--follows-links", "**").expect(0).out())
        .contains("Links are followed");
  }

  @Test
  void aCheckInOneConstructorGuardsTheUseInAnotherButNotInTheNextOfItsKind() throws Exception {
    project
        .user
        .file(
            "store.py",
            """
            import os
            class Config:
                def __init__(self, path):
                    if os.path.islink(path):
                        raise OSError("a link")
                    os.makedirs(path + ".d", exist_ok=True)
                    self.path = path
            class Writer:
                def __init__(self, config):
                    open(config.path, "w").close()
            """)
        .file(
            "test_store.py",
            """
            import store
            def test_write(tmp_path):
                for name in "abc":
                    config = store.Config(str(tmp_path / name))
                    store.Writer(config)
            """);

    User.Result result = project.test("--follows-links", "**").expect(1);

    assertThat(result.errors()).map(Finding::flaw).contains(Flaw.DEFEATED_GUARD);
    assertThat(result.scenario().coverage().suite().episodes())
        .isNotEmpty()
        .allMatch(episode -> episode.clean().work().creates().size() == 2)
        .allMatch(episode -> episode.methods().equals(List.of("store.py#__init__")));
  }

  @Test
  void aConstructorsOpenThatRefusesALinkGuardsTheUseInAMethod() throws Exception {
    project
        .user
        .file(
            "store.py",
            """
            import os
            class Page:
                def __init__(self, path):
                    self.path = path
                    self.text = open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW)).read()
                def save(self):
                    self.path.write_text(self.text)
            """)
        .file(
            "test_store.py",
            """
            import store
            def test_save(tmp_path):
                (tmp_path / "f").write_text("old")
                page = store.Page(tmp_path / "f")
                page.save()
            """);

    assertThat(project.test("--follows-links", "**").expect(1).out())
        .contains("checks for a link at store.py:5, and save follows one at line 7");
  }

  @Test
  void aRaceInsideALibraryIsTitledByTheUsersCall() throws Exception {
    project
        .user
        .file("site-packages/writing.py", "import os\n" + PythonProject.writer("wrapper", false))
        .file("test_store.py", PythonProject.tests("store", "save"))
        .file(
            "store.py",
            """
            import os, sys
            sys.path.append(os.path.dirname(__file__) + "/site-packages")
            import writing
            def save(path):
                writing.wrapper(path)
            """);

    assertThat(project.test("--fail-fast").expect(1).out())
        .contains("the library that save calls at store.py:5 checks for a link at writing.py:3");
  }

  /** The code stands in for a thread that is late in the first run which has a link. */
  @Test
  void aCallThatOneRunLacksMakesNoGuard() throws Exception {
    project
        .user
        .file("test_store.py", PythonProject.tests("store", "save"))
        .file(
            "store.py",
            """
            import os
            def is_first_time():
                try: return not os.mkdir(os.environ["SWAPRACE_TEST_SCRATCH"] + "/seen")
                except FileExistsError: return False
            def save(path):
                if not (os.path.islink(path) and is_first_time()):
                    os.path.exists(path + ".other")
                os.rename(path, path + ".old")
                open(path, "w").close()
            """);

    assertThat(project.test("--follows-links", "**", "--jobs", "1").expect(1).errors())
        .map(Finding::flaw)
        .containsOnly(Flaw.OPEN_WINDOW);
  }

  /** Each test wraps another part of the way from the check to the write. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "monkeypatch.setattr(os, 'open', spy(os.open))",
        "monkeypatch.setattr(os, 'open', mock.Mock(side_effect=spy(os.open)))",
        "monkeypatch.setattr(store, 'write', spy(store.write))"
      })
  void aTestsSpyHidesNoRace(String patch) throws Exception {
    project
        .user
        .file(
            "store.py",
            """
            import os
            def write(path):
                os.close(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC))
            def save(path):
                if not os.path.islink(path):
                    write(path)
            """)
        .file(
            "test_store.py",
            """
            import os, store
            from unittest import mock
            def spy(real):
                return lambda *words, **named: real(*words, **named)
            def test_save(tmp_path, monkeypatch):
                %s
                store.save(tmp_path / "f")
            """
                .formatted(patch));

    assertThat(project.test("--follows-links", "**").expect(1).out())
        .contains("save checks for a link at store.py:5, and write follows one at line 3");
  }

  @Test
  void whatAFakeOrACallbackDoesStaysTheTests() throws Exception {
    project
        .user
        .file(
            "store.py",
            """
            import os
            def save(path, disk, done):
                if not os.path.islink(path):
                    disk.open(path)
                    done(path)
                    os.close(os.open(path, os.O_WRONLY | os.O_NOFOLLOW))
            """)
        .file(
            "test_store.py",
            """
            import store
            class Disk:
                def open(self, path): open(path, "w").close()
            def test_save(tmp_path):
                store.save(tmp_path / "f", Disk(), lambda path: open(path, "w").close())
            """);

    assertThat(project.test().expect(0).scenario().coverage().suite().lines())
        .map(Suite.Reached::line)
        .containsExactlyInAnyOrder("store.py:3", "store.py:6");
  }

  @Test
  void aSpyThatObjectsToALinkIsNoGuard() throws Exception {
    project
        .user
        .file(
            "store.py", "import os\ndef save(path):\n    os.stat(path)\n    os.chmod(path, 0o600)")
        .file(
            "test_store.py",
            """
            import os, store
            def test_save(tmp_path, monkeypatch):
                (tmp_path / "f").touch()
                real = os.chmod
                def spy(path, mode):
                    assert os.path.realpath(path) == str(path)
                    real(path, mode)
                monkeypatch.setattr(os, "chmod", spy)
                store.save(tmp_path / "f")
            """);

    assertThat(project.test("--follows-links", "**").expect(0).out()).contains("Raced 1 of the 1");
  }

  @Test
  @Tag("bulk")
  void aSpyInNodeHidesNoRaceEither() throws Exception {
    project
        .user
        .file(
            "store.js",
            """
            const fs = require("fs");
            exports.save = (path) => {
              if (fs.lstatSync(path).isSymbolicLink()) throw new Error("a link");
              fs.writeFileSync(path, "new");
            };
            """)
        .file(
            "store.test.js",
            """
            const fs = require("fs");
            require("node:test")("saves", (test) => {
              const path = fs.mkdtempSync(require("os").tmpdir() + "/t") + "/f";
              fs.writeFileSync(path, "old");
              const real = fs.writeFileSync;
              test.mock.method(fs, "writeFileSync", (...words) => real(...words));
              require("./store").save(path);
            });
            """);

    assertThat(
            project.swaprace("test", "--moves", "symlink", "--", "node", "--test").expect(1).out())
        .contains("checks for a link at store.js:3, and follows one at line 4");
  }
}
