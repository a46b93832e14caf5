package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An installed program is raced as part of the line that starts it. */
@Tag("slow")
class StartedProgramsIT {
  private static final String REPOSITORY =
      """
      import os, subprocess
      def git(directory, *words):
          subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *words], cwd=directory, check=True)
      def snapshot(directory):
          with open(directory / "note", "w") as note:
              note.write("new")
          git(directory, "init", "-q")
          git(directory, "add", ".")
          git(directory, "commit", "-qm", "first")
      def configure(directory, file):
          if os.path.islink(file):
              raise OSError("a link")
          git(directory, "config", "--file", file, "--list")
      """;

  @TempDir Path place;

  private User.Result race(String tests) throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("repository.py", REPOSITORY)
        .file(
            "test_repository.py",
            """
            import repository
            def test_snapshot(tmp_path):
                (tmp_path / "r").mkdir()
                repository.snapshot(tmp_path / "r")
            """
                + tests);
    return project.test("--follows-links", "**");
  }

  @Test
  void itsOwnFilesAreLeftAloneOnceItIsKnownToFollowLinks() throws Exception {
    User.Result result = race("").expect(0);

    assertThat(result.scenario().schedules()).isLessThan(25);
    assertThat(result.out()).contains("Raced 2 of the 2 lines", "by 2 lines in 1 file");
  }

  @Test
  void itsSettingsAreRacedOnlyWhereTheCallerChecksThem() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(".gitconfig", "[user]\nname = a\n")
        .file(
            "settings.py",
            """
            import os, subprocess
            def read(path):
                with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), "rb") as file:
                    subprocess.run(["git", "config", "--file", "-", "--list"], stdin=file, check=True)
            def user():
                if not os.path.islink(os.path.expanduser("~/.gitconfig")):
                    subprocess.run(["git", "config", "user.name"], check=True)
            """)
        .file(
            "test_settings.py",
            """
            import settings
            def test_read(tmp_path):
                (tmp_path / "f").write_text("[a]\\nb = c\\n")
                settings.read(tmp_path / "f")
            """);
    project.test().expect(0);

    project.user.file("test_user.py", "import settings\ndef test_user():\n    settings.user()\n");
    assertThat(project.test().expect(1).out()).contains("checks for a link at settings.py:6");
  }

  @Test
  void whatAModuleAtTheTopFindsBesideItselfIsItsOwn() throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("conf/settings.json", "{}")
        .file("notes.txt", "a")
        .file("bin/greet", "#!/bin/sh\necho hello\n")
        .file(
            "app.py",
            """
            import os, subprocess
            HERE = os.path.dirname(__file__)
            def show(path):
                open(os.path.join(HERE, "conf", "settings.json")).read()
                subprocess.run([f"{HERE}/bin/greet"], check=True)
                open(path).read()
            """)
        .file(
            "test_app.py",
            "import app, os\ndef test_show():\n    app.show(os.path.abspath('notes.txt'))\n");
    project.shell("chmod +x bin/greet");

    assertThat(project.test().expect(1).errors())
        .extracting(finding -> finding.site().label())
        .containsOnly("app.py:6");
  }

  @Test
  void aCheckOfWhatItIsGivenIsStillRaced() throws Exception {
    User.Result result =
        race("""
        def test_configure(tmp_path):
            repository.snapshot(tmp_path)
            (tmp_path / "settings").write_text("[a]\\nb = c\\n")
            repository.configure(tmp_path, tmp_path / "settings")
        """)
            .expect(1);

    assertThat(result.errors())
        .filteredOn(finding -> !finding.isMeant())
        .map(Finding::judgement)
        .extracting(judgement -> judgement.guard().label())
        .containsOnly("repository.py:11");
    assertThat(result.out()).contains("git looks this path up itself").doesNotContain("symbols");
  }
}
