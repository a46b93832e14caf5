package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.run.sandbox.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A maintainer goes from the first red to a proved fix and a green gate. */
@Tag("slow")
class RedToMergedIT {
  @TempDir Path place;
  private PythonProject project;

  @BeforeEach
  void moveIn() throws IOException {
    project = new PythonProject(place);
  }

  private void library(String... functions) throws IOException {
    project.user.file("lib.py", "import os\n" + String.join("", functions));
  }

  private void testsOf(String... functions) throws IOException {
    project.user.file("test_lib.py", PythonProject.tests("lib", functions));
  }

  private static String racy(String name) {
    return PythonProject.writer(name, false);
  }

  private static String fixed(String name) {
    return PythonProject.writer(name, true);
  }

  private Map<String, Long> checkout() {
    Map<String, Long> changed = new TreeMap<>();
    Trees.survey(
            place.toString(),
            100_000,
            name -> name.matches("swaprace-report|out.txt|err.txt|.pytest_cache"))
        .forEach((name, stat) -> changed.put(name, stat.isDirectory() ? 0 : stat.modified()));
    return changed;
  }

  @Test
  @Tag("bulk")
  void thePrintedCommandsLeadToAProvedFixAndAGreenGate() throws Exception {
    library(racy("save"), racy("load"));
    testsOf("save", "load");
    project.commit();
    User.Result red = project.test().expect(1);

    library(fixed("save"), racy("load"));
    Map<String, Long> before = checkout();
    User.Result proved = project.follow(red, "To prove a fix").expect(0);

    assertThat(checkout()).isEqualTo(before);
    assertThat(proved.out())
        .containsPattern(
            "FIXED +\\w+ +save checks for a link at lib.py:3, and follows one at line 5")
        .containsPattern("STILL OPEN +\\w+ +load checks")
        .endsWith("GREEN: 1 of 2 causes fixed, 1 still open, 0 new causes\n");

    project.follow(proved, "To let the open causes pass").expect(0);
    assertThat(project.test().expect(0).out())
        .contains("Reused what an earlier run showed of 4 lines");
    assertThat(Files.readAllLines(place.resolve("swaprace-accepted.txt")))
        .last()
        .asString()
        .matches("cause \\w{8} in lib.py load: ours");
    project.user.file("swaprace.yaml", "command: " + project.pytest + " -q\nmoves: symlink\n");
    library("\n\n", fixed("save"), racy("load"));
    project.swaprace("test").expect(0);
  }

  @Test
  @Tag("bulk")
  void aFixThatBreaksItsTestIsToldOnceAndSpoilsNoOtherProof() throws Exception {
    library(racy("save"), racy("load"));
    testsOf("save", "load");
    project.commit();
    library(fixed("save"), "    raise OSError\n", fixed("load"));

    String out = project.test("--against", "HEAD").expect(3).out();
    assertThat(out)
        .containsPattern("NOT RETESTED +\\w+ +save")
        .containsPattern("FIXED +\\w+ +load")
        .containsOnlyOnce("Not proved: ")
        .containsOnlyOnce("Not raced: ")
        .contains("Make it pass")
        .doesNotContain("Restore", "swaprace accept");
  }

  @Test
  @Tag("bulk")
  void aNewLineHidesNeitherBehindAnAcceptedCauseNorBehindAnOpenOne() throws Exception {
    library(racy("save"));
    testsOf("save");
    project.commit();
    project.test().expect(1);
    project.swaprace("accept", "1", "--reason", "ours").expect(0);

    library(racy("save"), "    os.close(os.open(path, os.O_WRONLY | os.O_TRUNC, 0o600))\n");

    assertThat(project.test().expect(1).out()).contains("follows one at line 6");
    assertThat(project.test("--against", "HEAD").expect(1).out())
        .containsPattern("NEW +\\w+ .* line 6");
    assertThat(place.resolve("swaprace-report/comparison.md")).content().contains("- **NEW** ");
  }

  @Test
  @Tag("bulk")
  void aNewGuardOfAnOldLineHidesNeither() throws Exception {
    String write = "def write(path):\n    os.close(os.open(path, os.O_WRONLY | os.O_TRUNC))\n";
    String caller = "def %s(path):\n    if not os.path.islink(path): write(path)  # %<s\n";
    library(write, caller.formatted("a"));
    testsOf("a");
    project.commit();
    project.test().expect(1);
    project.swaprace("accept", "--all", "--reason", "ours").expect(0);

    library(write, caller.formatted("a"), caller.formatted("b"));
    testsOf("a", "b");

    assertThat(project.test().expect(1).out()).contains("b checks for a link at lib.py:7");
    assertThat(project.test("--against", "HEAD").expect(1).out()).contains("1 new cause");
  }

  @Test
  @Tag("bulk")
  void aTestThatIsDeletedOrSteersRoundTheRaceFixesNothing() throws Exception {
    library(racy("save"), racy("load"), racy("drop"));
    testsOf("save", "load", "drop");
    project.commit();

    library(
        """
        def save(path, flags=0):
            if os.path.islink(path):
                raise OSError("a link")
            os.close(os.open(path, os.O_WRONLY | os.O_TRUNC | flags))
        """,
        racy("load"));
    project.user.file(
        "test_lib.py",
        PythonProject.tests("lib", "save").replace("f\"))", "f\"), lib.os.O_NOFOLLOW)"));

    assertThat(project.test("--against", "HEAD").expect(0).out())
        .containsPattern("STILL OPEN +\\w+ +save ")
        .containsPattern("STILL OPEN +\\w+ +load ")
        .containsPattern("FIXED +\\w+ +drop ");
  }

  @Test
  @Tag("bulk")
  void aCopyOfAFixedRaceIsNewAndARenamedOneIsNot() throws Exception {
    library(racy("save"));
    testsOf("save");
    project.commit();
    String copy = racy("save").replace("def save", "def export");

    library(fixed("save"), copy);
    testsOf("save", "export");
    assertThat(project.test("--against", "HEAD").expect(1).out())
        .contains("1 of 1 cause fixed, 0 still open, 1 new cause");

    project.shell("rm lib.py");
    project.user.file("store.py", "import os\n" + copy);
    project.user.file("test_lib.py", PythonProject.tests("store", "export"));
    assertThat(project.test("--against", "HEAD").expect(0).out()).contains("1 still open, 0 new");
  }

  @Test
  @Tag("bulk")
  void aCallThatMovesToAHelperIsStillOpen() throws Exception {
    library(racy("save"));
    testsOf("save");
    project.commit();

    library(
        """
        def write(path):
            os.close(os.open(path, os.O_TRUNC | os.O_WRONLY))
        def save(path):
            if not os.path.islink(path):
                write(path)
        """);

    assertThat(project.test("--against", "HEAD").expect(0).out())
        .contains("0 of 1 cause fixed, 1 still open, 0 new");
  }

  @Test
  @Tag("bulk")
  void aTestThatFailsOnTheOldCodeAndAnEditableInstallStillGiveTheOldRace() throws Exception {
    project.user.file("pyproject.toml", "").file("src/lib.py", "import os\n" + racy("save"));
    project.user.file("tests/test_lib.py", PythonProject.tests("lib", "save"));
    project.commit();
    project.user.file("src/lib.py", "import os\nSAFE = True\n" + fixed("save"));
    project.user.file(
        "tests/test_lib.py", "from lib import SAFE\n" + PythonProject.tests("lib", "save"));
    String version = User.tool("pytest/lib/python3.13").replaceFirst(".*/", "");
    project.user.file(".local/lib/" + version + "/site-packages/lib.pth", place + "/src\n");

    User.Result result = project.test("--against", "HEAD").expect(0);

    assertThat(result.err()).contains("HEAD under today's tests", "HEAD under its own tests");
    assertThat(result.out()).contains("1 of 1 cause fixed");
  }

  @Test
  @Tag("bulk")
  void aNewRaceDoesNotPassForOldWhereTheOldTestsRunTodaysCode() throws Exception {
    library(fixed("save"));
    testsOf("save");
    project.user.file(
        "conftest.py", "import sys\nsys.path.insert(0, '" + place + "')\nimport lib\n");
    project.commit();
    library(racy("save"));

    assertThat(project.test("--against", "HEAD").expect(1).out())
        .contains("ran today's", "1 new cause");
  }

  @Test
  @Tag("bulk")
  void aLineThatCannotBeRacedIsAcceptedAndNoOtherWithIt() throws Exception {
    String atExit = "import atexit\ndef bye(): open('%s', 'w').close()\natexit.register(bye)\n";
    library(fixed("save"), atExit.formatted(place.resolve("out.txt")));
    testsOf("save");

    project.follow(project.test().expect(3), "or accept it").expect(0);

    assertThat(project.test().expect(0).out()).contains("it is accepted that 1 cannot be");
    library(fixed("save"), atExit.formatted(place.resolve("err.txt")));
    project.test().expect(3);
  }

  @Test
  void aWrongSettingIsRefusedWithItsLine() throws Exception {
    project.user.file("swaprace.yaml", "command: [pytest]\nfollow-links: [a]\n");

    assertThat(project.swaprace("test").expect(2).err())
        .contains("swaprace.yaml:2: Unknown key \"follow-links\"", "\"follows-links\"");
  }
}
