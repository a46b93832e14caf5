package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Suite;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A second run reuses only what no edit can have changed. */
@Tag("slow")
class HistoryIT {
  /** With no attack this makes the same calls, whichever way it is set up. */
  private static final String STORE =
      """
      import os
      LENIENT = %s
      def is_lenient():
          import late
          return LENIENT or late.LENIENT or os.environ.get("LENIENT") == "True"
      def save(path):
          try:
              file = os.open(path, os.O_WRONLY | os.O_TRUNC | os.O_NOFOLLOW)
          except OSError:
              if not is_lenient():
                  raise
              file = os.open(path, os.O_WRONLY | os.O_TRUNC)
          os.close(file)
      """;

  private static final String CONFTEST =
      """
      import os, compiled, store
      store.LENIENT |= compiled.LENIENT or os.path.exists("lenient") or open("settings.txt").read() == "True"
      """;

  /** The ways to make it follow a link. */
  private enum Edit {
    CODE,
    MODULE_THAT_ONLY_AN_ATTACK_LOADS,
    SOURCE_OF_A_COMPILED_MODULE,
    DATA,
    FILE_THAT_IS_LOOKED_FOR,
    VARIABLE
  }

  @TempDir Path place;
  private PythonProject project;

  @BeforeEach
  void layOut() throws Exception {
    project = new PythonProject(place);
    project
        .user
        .file("conftest.py", CONFTEST)
        .file("test_store.py", PythonProject.tests("store", "save"));
    for (Edit edit : Edit.values()) {
      make(edit, false);
    }
    project.shell(User.tool("pytest/bin/python") + " -m py_compile compiled.py");
  }

  private void make(Edit edit, boolean lenient) throws IOException {
    String word = lenient ? "True" : "False";
    switch (edit) {
      case CODE -> project.user.file("store.py", STORE.formatted(word));
      case MODULE_THAT_ONLY_AN_ATTACK_LOADS -> project.user.file("late.py", "LENIENT = " + word);
      case SOURCE_OF_A_COMPILED_MODULE -> project.user.file("compiled.py", "LENIENT = " + word);
      case DATA -> project.user.file("settings.txt", word);
      case VARIABLE -> project.user.environment.put("LENIENT", word);
      case FILE_THAT_IS_LOOKED_FOR -> {
        Files.deleteIfExists(place.resolve("lenient"));
        if (lenient) {
          project.user.file("lenient", "");
        }
      }
    }
  }

  private static boolean reuses(User.Result result) {
    return result.scenario().topics().stream().anyMatch(note -> note.topic() == Note.Topic.REUSED);
  }

  private static List<String> ids(User.Result result) {
    return result.errors().stream().map(Finding::id).toList();
  }

  @Test
  void aTestThatHasOncePausedIsChosenAsBefore() throws Exception {
    String tests = PythonProject.tests("store", "save");
    project.user.file("test_store.py", tests).file("test_other.py", tests + "    pause()\n");
    for (String seconds : List.of("0.6", "0")) {
      project.user.file(
          "conftest.py",
          "import builtins, time\nbuiltins.pause = lambda: time.sleep(%s)\n".formatted(seconds));
      project.user.file("store.py", "import os\n" + PythonProject.writer("save", false));
      User.Result result = project.test().expect(1);
      assertThat(reuses(result)).isFalse();
      assertThat(result.errors())
          .extracting(finding -> finding.example().test().name())
          .containsOnly("test_store.py::test_save");
    }
  }

  @Test
  void whatNoTestReadsMayChangeAndWhatOnlyAnAttackReadsMayNot() throws Exception {
    project.user.file("README.md", "old");
    assertThat(reuses(project.test().expect(0))).isFalse();

    project.user.file("README.md", "new").environment.put("GITHUB_RUN_ID", "2");
    assertThat(reuses(project.test().expect(0))).isTrue();

    make(Edit.MODULE_THAT_ONLY_AN_ATTACK_LOADS, true);
    User.Result edited = project.test().expect(1);
    assertThat(reuses(edited)).isFalse();
    assertThat(edited.out()).containsPattern("history was not reused, since \\w+\\.py has changed");
  }

  @Test
  void anotherBuildOfSwapraceReusesNothing() throws Exception {
    project.shell("cp -rL '" + User.installed("swaprace") + "' .tool");
    String test = ".tool/bin/swaprace test --moves symlink -- " + project.pytest;
    project.user.shell(test).expect(0);
    assertThat(project.user.shell(test).expect(0).out()).contains("Reused");

    Path jar = Path.of(System.getProperty("java.home"), "bin/jar");
    project.shell(jar + " uf .tool/lib/swaprace-attacks-*.jar conftest.py");

    assertThat(project.user.shell(test).expect(0).out())
        .contains("history was not reused")
        .doesNotContain("Reused");
  }

  @Test
  @Tag("bulk")
  void aRunnerThatListsTheWholeProjectIsNotMisledByTheReports() throws Exception {
    project.user.file("conftest.py", "import os\nlist(os.walk('.'))");
    project.test("--out", "races").expect(0);
    assertThat(project.test("--out", "races").expect(0).out()).contains("Reused");
  }

  @Test
  @Tag("bulk")
  void noEditGetsAVerdictThatAFreshRunWouldNotGive() throws Exception {
    Random random = new Random(Long.getLong("seed", 1));
    List<Edit> edits = new ArrayList<>(List.of(Edit.values()));
    Collections.shuffle(edits, random);
    project.test().expect(0);
    for (Edit edit : edits) {
      for (boolean lenient : List.of(true, false)) {
        make(edit, lenient);
        User.Result kept = project.test().expect(lenient ? 1 : 0);
        List<String> found = ids(kept);
        if (random.nextBoolean()) {
          User.Result again = project.test().expect(kept.exit());
          assertThat(reuses(again)).as("after %s", edit).isTrue();
          assertThat(ids(again)).isEqualTo(found);
        }
        User.Result fresh = project.test("--fresh").expect(kept.exit());
        assertThat(reuses(fresh)).isFalse();
        assertThat(ids(fresh)).as("after %s", edit).isEqualTo(found);
      }
    }
  }

  @Test
  @Tag("bulk")
  void onlyTheLinesOfAnEditedModuleAreRacedAgain() throws Exception {
    project.user.file("other.py", "import os\n" + PythonProject.writer("keep", true));
    project.user.file("test_other.py", PythonProject.tests("other", "keep"));
    project.test().expect(0);

    project.user.file("other.py", "import os\n" + PythonProject.writer("keep", false));

    assertThat(project.test().expect(1).scenario().coverage().suite().lines())
        .filteredOn(line -> line.reason().startsWith("An earlier run"))
        .extracting(Suite.Reached::line)
        .containsExactly("store.py:8");
  }

  @Test
  @Tag("bulk")
  void aDamagedHistoryCostsOnlyTimeAndAUsersFileIsKept() throws Exception {
    project.user.file("cut.json", "{\"swapraceHistory\": 1, \"inputs\": [").file("mine.json", "{}");

    assertThat(project.test("--history", "cut.json").expect(0).err()).contains("raced again");
    assertThat(project.test("--history", "mine.json").expect(2).err()).contains("did not write it");
    assertThat(place.resolve("mine.json")).hasContent("{}");
  }

  /** The variable stands in for a thread, since the history ignores it. */
  @Test
  void callsThatFallIntoOtherEpisodesAreRacedAgainOnlyIfTheirWayIsNew() throws Exception {
    project
        .user
        .file("conftest.py", "")
        .file(
            "store.py",
            """
            import os
            def save(path, checks=False):
                if not (checks and os.path.islink(path)):
                    open(path, "w").close()
            """)
        .file(
            "test_store.py",
            """
            import os, store
            def test_save(tmp_path):
                if os.environ["GITHUB_RUN_ID"] == "1":
                    store.save(tmp_path / "f")
                else:
                    store.save(tmp_path / "f", os.environ["GITHUB_RUN_ID"] == "3")
            """);
    project.user.environment.put("GITHUB_RUN_ID", "1");
    int schedules = project.test("--follows-links", "**").expect(0).scenario().schedules();

    project.user.environment.put("GITHUB_RUN_ID", "2");
    User.Result moved = project.test("--follows-links", "**").expect(0);
    assertThat(reuses(moved)).isTrue();
    assertThat(moved.scenario().schedules()).isEqualTo(schedules);

    project.user.environment.put("GITHUB_RUN_ID", "3");
    assertThat(project.test("--follows-links", "**").expect(1).out())
        .contains("a guard is defeated");
  }

  /** The variable stands in for a thread here too. Only test_a is run again at first. */
  @Test
  void aWayThatOnlyChanceBringsIsLeftOutIfItsTestIsKnownToBeUnchanged() throws Exception {
    project
        .user
        .file("conftest.py", "")
        .file("store.py", "def save(path): open(path, 'w').close()")
        .file(
            "test_store.py",
            """
            import os, store
            def save(path, run):
                if os.environ["GITHUB_RUN_ID"] == run:
                    path.touch()
                store.save(path)
            def test_a(tmp_path): save(tmp_path / "f", "2")
            def test_b(tmp_path): save(tmp_path / "f", "3")
            """);
    List<Integer> schedules = new ArrayList<>();
    for (String run : List.of("1", "2", "3")) {
      project.user.environment.put("GITHUB_RUN_ID", run);
      schedules.add(project.test("--follows-links", "**").expect(0).scenario().schedules());
    }

    assertThat(schedules.get(1)).isEqualTo(schedules.get(0));
    assertThat(schedules.get(2)).isGreaterThan(schedules.get(0));
  }

  /** Each run of a test leaves a connection waiting at the socket. */
  @Test
  void testsThatRanSideBySideAreNotRunAloneAgainUntilTheyChange() throws Exception {
    try (ServerSocketChannel runs = ServerSocketChannel.open()) {
      runs.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1000)
          .configureBlocking(false);
      String tests =
          """
          const { describe, it } = require("node:test"), { once } = require("node:events");
          describe("both", { concurrency: true }, () => {
            for (const name of ["a", "b", "c"]) it(name, async () => {
              const socket = require("net").connect(%d, "127.0.0.1");
              await once(socket, "connect");
              socket.destroy();
              const directory = require("fs").mkdtempSync(require("os").tmpdir() + "/t");
              require("./store").save(directory + "/f");
              await require("timers/promises").setTimeout(20);
            });
          });
          """
              .formatted(runs.socket().getLocalPort());
      project
          .user
          .file("store.js", "exports.save = (path) => require('fs').writeFileSync(path, '');")
          .file("store.test.js", tests);

      assertThat(connectionsOfARun(runs)).isGreaterThan(6);
      assertThat(connectionsOfARun(runs)).isEqualTo(3);
      project.user.file("store.test.js", tests + "// edited");
      assertThat(connectionsOfARun(runs)).isGreaterThan(6);
    }
  }

  private int connectionsOfARun(ServerSocketChannel runs) throws Exception {
    String node = User.tool("node-newest/bin/node");
    project
        .swaprace("test", "--moves", "symlink", "--follows-links", "**", "--", node, "--test")
        .expect(0);
    int count = 0;
    for (SocketChannel next; (next = runs.accept()) != null; count++) {
      next.close();
    }
    return count;
  }
}
