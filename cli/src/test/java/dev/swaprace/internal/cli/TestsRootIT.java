package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A test may stumble over a link at its own directory. Only production code can refuse one. */
@Tag("slow")
class TestsRootIT {
  @TempDir Path place;

  private User.Result race(String library, String test) throws Exception {
    PythonProject project = new PythonProject(place);
    project.user.file("lib.py", library).file("test_lib.py", test);
    return project.test("--follows-links", "**");
  }

  @Test
  void aMockThatKnowsOnlyTheUsualPathGuardsNoRoot() throws Exception {
    String library =
        """
        import os
        def rotate(path, age):
            if age(os.path.realpath(path)) > 1:
                os.rename(path, path + ".1")
        """;
    String test =
        """
        import lib
        def test_rotate(tmp_path):
            (tmp_path / "log").write_text("old")
            lib.rotate(f"{tmp_path}/log", {f"{tmp_path}/log": 2}.__getitem__)
        """;

    assertThat(race(library, test).expect(0).out()).contains("trusts the path of the root");
  }

  @Test
  void looksAtTheParentsOfTheWorkingDirectoryGuardNoRoot() throws Exception {
    String library =
        """
        import os, pathlib
        def sources():
            if not os.path.exists(os.path.abspath("setup.cfg")):
                return os.listdir(pathlib.Path(os.getcwd()).resolve())
        """;
    String test =
        """
        import lib
        def test_sources(tmp_path, monkeypatch):
            (tmp_path / "src").mkdir()
            monkeypatch.chdir(tmp_path)
            assert lib.sources() == ["src"]
        """;

    assertThat(race(library, test).expect(0).out()).contains("trusts the path of the root");
  }

  @Test
  void codeThatRefusesALinkThereGuardsIt() throws Exception {
    String library =
        """
        import os
        def drop(directory):
            if os.path.realpath(directory) != directory:
                raise OSError("a link")
            os.unlink(directory + "/log")
        """;
    String test =
        """
        import lib
        def test_drop(tmp_path):
            (tmp_path / "log").write_text("old")
            lib.drop(str(tmp_path))
        """;

    assertThat(race(library, test).expect(1).out())
        .contains("swap <root>", "a guard is defeated", "its own open must refuse a link");
  }
}
