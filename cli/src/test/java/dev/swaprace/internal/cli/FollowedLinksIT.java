package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Code that simply follows links is red until its user says, once, that this is meant. */
class FollowedLinksIT {
  private static final String SAVE =
      """
      import os, sys
      path = sys.argv[1] + "/settings"
      if not os.path.exists(path):
          open(path, "w").write("defaults")
      """;

  @TempDir Path home;

  private User.Result check(String script, String... options) throws Exception {
    List<String> words = new ArrayList<>(List.of("check", "--name", "save", "--moves", "symlink"));
    words.addAll(List.of(options));
    words.addAll(List.of("--", "/usr/bin/python3", "{here}/save.py", "{root}"));
    return new User(home).file("save.py", script).swaprace(words.toArray(String[]::new));
  }

  @Test
  void thePrintedOptionLetsItPass() throws Exception {
    User.Result red = check(SAVE);
    assertThat(red.exit()).isEqualTo(1);
    assertThat(red.out())
        .contains(
            "Cause 1: the code simply follows links",
            "\n  save.py\n",
            "say so with --follows-links save.py\n")
        .doesNotContain("  Check ");

    User.Result green = check(SAVE, "--follows-links", "save.py");
    assertThat(green.exit()).isZero();
    assertThat(green.out())
        .contains("Links are followed, as --follows-links says, by 1 line in 1 file");
    assertThat(Files.readString(home.resolve("swaprace-report/report.sarif")))
        .doesNotContain("outside the root");
  }

  @Test
  void aHoleInAGuardFailsAndNoOptionIsAdvised() throws Exception {
    User.Result red =
        check(
            SAVE.replace(
                "if not os.path.exists(path)",
                "if not (os.path.exists(path) and os.path.islink(path))"),
            "--follows-links",
            "**");
    assertThat(red.exit()).isEqualTo(1);
    assertThat(red.out())
        .contains("a guard has a hole", "checks for a link at save.py:3, but lets one through")
        .doesNotContain("say so with");
  }

  @Test
  void aRemovalThatOnlyFailsOnALinkAtTheRootIsNoGuard() throws Exception {
    String script =
        """
        import os, sys
        os.rmdir(sys.argv[1])
        os.makedirs(sys.argv[1], exist_ok=True)
        os.open(sys.argv[1] + "/settings", os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW)
        """;

    assertThat(check(script, "--follows-links", "**").expect(1).out())
        .contains("a window is open")
        .doesNotContain("checks for a link");
  }

  /** Release 4d75741 gave these ids, and called the first finding a race. */
  @Test
  void anEarlierIdOfAFalseRaceStillAcceptsIt() throws Exception {
    Files.writeString(
        home.resolve("accepted.txt"), "version 1\n7600155c Known.\n3352fd8f Known.\n");
    User.Result result = check(SAVE, "--accepted", "accepted.txt");
    assertThat(result.exit()).as(result.out()).isZero();
    assertThat(result.out())
        .contains("2 accepted findings", "The accepted id 7600155c is an older release's")
        .doesNotContain("stale");
  }

  @Test
  @Tag("slow")
  void windowsThatTakeOneSwapAreOneCause() throws Exception {
    PythonProject project = new PythonProject(home);
    project
        .user
        .file(
            "store.py",
            """
            import os
            def clear(old, new):
                before = os.stat(old)
                if not os.path.samestat(before, os.stat(new)):
                    os.chmod(new + "/f", 0o600)
                    os.unlink(new + "/f")
            """)
        .file(
            "test_store.py",
            """
            import store
            def test_itself(tmp_path):
                (tmp_path / "d").mkdir()
                (tmp_path / "d/f").write_text("old")
                store.clear(f"{tmp_path}/d", f"{tmp_path}/d")
            """);

    User.Result result =
        project.swaprace("test", "--follows-links", "**", "--", project.pytest).expect(1);

    assertThat(result.errors())
        .map(finding -> finding.site().label())
        .contains("store.py:5", "store.py:6");
    assertThat(result.out()).contains("RED: 1 cause");
  }

  @Test
  @Tag("slow")
  void aCallThatRefusesAMoveDoesNotDrawTheNextOneIntoItsSearch() throws Exception {
    PythonProject project = new PythonProject(home);
    project
        .user
        .file(
            "lib.py",
            """
            import os
            def load(path):
                if not os.path.islink(path):
                    return os.read(os.open(path, os.O_RDONLY | os.O_NOFOLLOW), 9)
            def save(path):
                open(path, "w").close()
            """)
        .file(
            "test_lib.py",
            """
            import lib
            def test_both(tmp_path, tmp_path_factory):
                (tmp_path / "a").write_text("old")
                other = tmp_path_factory.mktemp("other")
                old = lib.load(tmp_path / "a")
                lib.save(other / "b")
                assert old
            """);

    User.Result result = project.test("--follows-links", "**").expect(0);

    assertThat(result.scenario().findings())
        .map(finding -> finding.example().test().line())
        .containsOnly("test_lib.py:6");
  }

  @Test
  @Tag("slow")
  void theGuardIsTheCallThatFailsOnALinkAndNotTheOneThatRemovesIt() throws Exception {
    User.Result result =
        new User(home)
            .file("fixture/old/page", "text")
            .file(
                "drop.py",
                """
                import os, sys
                def drop(path):
                    try:
                        os.rmdir(path)
                    except NotADirectoryError:
                        os.unlink(path)
                    except OSError:
                        for name in os.listdir(path):
                            drop(f"{path}/{name}")
                drop(sys.argv[1] + "/old")
                """)
            .swaprace(
                "check --fixture fixture --moves symlink -- /usr/bin/python3 {here}/drop.py {root}"
                    .split(" "));

    assertThat(result.expect(1).out()).contains("checks for a link at drop.py:4");
  }

  @Test
  @Tag("slow")
  void aRemovalThatFirstFailsOnAFullDirectoryIsNoGuard() throws Exception {
    PythonProject project = new PythonProject(home);
    project
        .user
        .file(
            "lib.py",
            """
            import contextlib, os
            def renew(path):
                for remove in os.unlink, os.rmdir:
                    with contextlib.suppress(OSError):
                        remove(path)
                        break
                else:
                    old = os.open(path, os.O_DIRECTORY | os.O_NOFOLLOW)
                    os.unlink("page", dir_fd=old)
                    os.rmdir(path)
                os.mkdir(path)
                open(f"{path}/page", "x").close()
            """)
        .file(
            "test_lib.py",
            """
            import lib
            def test_renew(tmp_path):
                (tmp_path / "site").mkdir()
                (tmp_path / "site/page").touch()
                lib.renew(tmp_path / "site")
            """);

    assertThat(project.test("--follows-links", "**").expect(1).out())
        .contains("a window is open")
        .doesNotContain("a guard is defeated");
  }
}
