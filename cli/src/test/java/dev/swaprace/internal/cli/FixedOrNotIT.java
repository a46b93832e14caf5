package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A finding that is gone is fixed only if the later run put the code to the same test. */
@Tag("slow")
class FixedOrNotIT {
  private static final String CHECK =
      "swaprace check --name s --moves symlink --depth 1 --fixture fixture ";
  private static final String TARGET = " -- bash {here}/s.sh {root}";
  private static final String COMPARE = "swaprace compare before/report.json after/report.json";
  private static final String PUT =
      "put() { echo new | dd of=\"$1\" oflag=nofollow status=none; }\n";

  @TempDir Path directory;
  private ReviewerShell shell;

  @BeforeEach
  void createFixture() throws Exception {
    shell = new ReviewerShell(directory);
    shell.expect(0, "mkdir fixture && echo on > fixture/mode && echo a > fixture/a");
  }

  private String compare(String before, String between, String after, int exit) throws Exception {
    Files.writeString(directory.resolve("s.sh"), PUT + before);
    shell.expect(1, CHECK + "--out before" + TARGET);
    Files.writeString(directory.resolve("s.sh"), PUT + after);
    shell.expect(0, between + "; " + CHECK + "--out after" + TARGET);
    return shell.expect(exit, COMPARE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "put $1/a;0;GREEN: 1 of 1 cause fixed, 0 still open, 0 new",
        "put $1/t && mv -T $1/t $1/a;0;GREEN: 1 of 1 cause fixed",
        "stat $1/a;3;no longer writes a",
        "put $1/b;3;no longer writes a",
        "dd of=$1/a oflag=nofollow if=/dev/null;3;no longer writes a"
      })
  void theWorkMustStay(String after, int exit, String words) throws Exception {
    assertThat(compare("[ -L $1/a ] || echo new > $1/a", "true", after, exit)).contains(words);
  }

  @Tag("bulk")
  @ParameterizedTest
  @CsvSource({
    "rm fixture/mode,it lacks mode",
    "echo no > fixture/mode,mode or content at mode",
    "touch fixture/skip,it adds skip"
  })
  void theFixtureMustStay(String change, String words) throws Exception {
    String script =
        "if [ ! -e $1/skip ] && [ \"$(dd if=$1/mode iflag=nofollow)\" = on ]; then echo new > $1/a;"
            + " else put $1/a; fi";
    // With no toggle, nothing leads the later search to the first branch.
    assertThat(compare(script, change, script, 3))
        .contains("another fixture", words)
        .doesNotContain("FIXED");
  }

  @Test
  void theCheckOfTheRootMustStay() throws Exception {
    assertThat(compare("[ -L $1 ] && exit 1; put $1/a", "true", "put $1/a", 3))
        .contains("now works through a link at <root>")
        .doesNotContain("FIXED");
  }

  @Test
  void anAssertionMustStay() throws Exception {
    String scenario =
        "files: {a: x}\n"
            + "moves: remove\n"
            + "command: [sh, -c, 'test -e $0/a && touch $1/seen || true', '{root}',"
            + " '{granted}/g']\n"
            + "grant: g\n";
    Files.writeString(
        directory.resolve("s.yaml"), scenario + "after: [test, -e, '{granted}/g/seen']");
    shell.expect(1, "swaprace run --out before s.yaml");
    Files.writeString(directory.resolve("s.yaml"), scenario);
    shell.expect(0, "swaprace run --out after s.yaml");
    assertThat(shell.expect(3, COMPARE)).contains("no longer asserts: test -e {granted}/g/seen");
  }

  @Test
  void refusingHostileInputIsAFix() throws Exception {
    String check =
        "swaprace check --name s --trust '**' --expect-exit any --out %s -- bash {here}/s.sh {root}"
            + " {outside}/secret";
    Files.writeString(directory.resolve("s.sh"), "cp $2 $1/copy");
    shell.expect(1, check.formatted("before"));
    Files.writeString(directory.resolve("s.sh"), "[[ -d $1 && $2 = $1/* ]] && cp $2 $1/copy");
    shell.expect(0, check.formatted("after"));
    assertThat(shell.expect(0, COMPARE)).contains("1 of 1 cause fixed");
  }

  @Test
  @Tag("bulk")
  void anExistingTestMustStillDoItsWork() throws Exception {
    String test = "swaprace test --out %s -- " + User.tool("pytest/bin/pytest") + " -q";
    shell.expect(
        0, "cp " + Path.of("../examples/existing-tests/pytest").toAbsolutePath() + "/*.py .");
    shell.expect(1, test.formatted("before"));
    shell.expect(
        0,
        "sed -i 's/os.O_APPEND)/os.O_APPEND | os.O_NOFOLLOW)/' journal.py; "
            + test.formatted("after"));
    assertThat(shell.expect(0, COMPARE)).contains("1 of 1 cause fixed");
    shell.expect(
        0,
        "sed -i '/descriptor/,$d' journal.py; sed -i /assert/d test_journal.py; "
            + test.formatted("after"));
    assertThat(shell.expect(3, COMPARE))
        .containsPattern("test_appends does less work.* writes .*log");
  }

  @Test
  void toDeleteTheCheckFixesNothing() throws Exception {
    String test =
        "swaprace test --follows-links journal.py --out %s -- "
            + User.tool("pytest/bin/pytest")
            + " -q";
    shell.expect(
        0, "cp " + Path.of("../examples/existing-tests/pytest").toAbsolutePath() + "/*.py .");
    shell.expect(1, test.formatted("before"));
    shell.expect(0, "sed -i 's/file.is_symlink()/False/' journal.py; " + test.formatted("after"));
    assertThat(shell.expect(3, COMPARE)).contains("has lost a check").doesNotContain("FIXED");
    assertThat(shell.expect(1, "swaprace replay before/report.json"))
        .contains("still does that harm");
  }

  @Test
  void norDoesItWhereTheSameLineFollowedAnotherLinkAlready() throws Exception {
    String check = CHECK + "--fail-on race --out %s -- bash {here}/s.sh {root}";
    shell.expect(0, "mkdir fixture/d && mv fixture/a fixture/d");
    Files.writeString(directory.resolve("s.sh"), "[ -L $1/d/a ] && exit\necho new > $1/d/a");
    shell.expect(1, check.formatted("before"));
    shell.expect(0, "sed -i 1d s.sh; " + check.formatted("after"));
    assertThat(shell.expect(3, COMPARE)).contains("has lost a check").doesNotContain("FIXED");
  }

  @Test
  void toMoveFilesAwayIsNotToDeleteThem() throws Exception {
    shell.expect(0, "mkdir fixture/d && echo b > fixture/d/b");
    assertThat(compare("rm $1/d/b; rmdir $1/d", "true", "mv -T $1/d $1/trash", 3))
        .contains("gets rid of what now stands at trash/b");
  }

  @Test
  void theScriptMustStay() throws Exception {
    String scenario = "fixture: fixture\ncommand: [bash, '{dir}/s.sh', '{root}']\n";
    String swap = "swaps: [{entry: a, before: %s}]";
    Files.writeString(directory.resolve("s.sh"), "[ -L $1/a ] || echo new > $1/a");
    Files.writeString(directory.resolve("s.yaml"), scenario + swap.formatted("open a"));
    shell.expect(1, "swaprace run --out before s.yaml");
    Files.writeString(directory.resolve("s.yaml"), scenario + swap.formatted("start"));
    shell.expect(0, "swaprace run --out after s.yaml");
    assertThat(shell.expect(3, COMPARE)).contains("another script").doesNotContain("FIXED");
  }

  @Tag("bulk")
  @Test
  void aFixCountsThoughItUncoversAHardLink() throws Exception {
    String check =
        "swaprace check --name s --moves symlink,hardlink --depth 1 --fixture fixture --out %s --"
            + " python3 -IS {here}/s.py {root}/a";
    Files.writeString(
        directory.resolve("s.py"),
        "import os, sys\nflags = os.O_WRONLY\nos.write(os.open(sys.argv[1], flags), b'new')");
    shell.expect(1, check.formatted("before"));
    shell.expect(0, "sed -i 's/O_WRONLY/& | os.O_NOFOLLOW/' s.py; " + check.formatted("after"));
    assertThat(shell.expect(0, COMPARE)).contains("1 of 1 cause fixed", "Warnings: 1 new");
  }
}
