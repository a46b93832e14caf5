package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class ReportAndCompareIT {
  private static final String CHECK = "swaprace check --name clean --fixture fixture ";
  private static final String RACY =
      " -- sh -c '[ -L \"$0/old\" ] || rm \"$0\"/old/*; echo done > \"$0/log\"' {root}";
  private static final String SAFE =
      " -- sh -c 'rm -r \"$0\"/old; t=$(mktemp -p \"$HOME\"); echo done > $t; cp -T"
          + " --remove-destination $t \"$0/log\"' {root}";

  @TempDir Path directory;
  private ReviewerShell shell;

  @BeforeEach
  void createFixture() throws Exception {
    shell = new ReviewerShell(directory);
    shell.expect(0, "mkdir -p fixture/old && echo a > fixture/old/a && echo b > fixture/old/b");
  }

  @Test
  @Tag("bulk")
  void threeMergedShardsFindWhatOneWholeRunDoes() throws Exception {
    shell.expect(1, CHECK + "--out whole" + RACY);
    shell.expect(
        0,
        "for n in 1 2 3; do "
            + CHECK
            + "--shard $n/3 --out s$n"
            + RACY
            + "; [ $? -le 1 ] || exit 9; done");
    shell.expect(1, "swaprace report --out merged s3/report.json s1/report.json s2/report.json");
    assertThat(shell.scenario("s1").schedules())
        .isPositive()
        .isLessThan(shell.scenario("whole").schedules());
    assertThat(shell.scenario("merged"))
        .usingRecursiveComparison()
        .ignoringFields("options", "schedules")
        // No shard knows what the others have tried, so a few schedules run twice.
        .ignoringFieldsMatchingRegexes(".*\\.(planned|ran)")
        .isEqualTo(shell.scenario("whole"));
    assertThat(shell.scenario("merged").schedules())
        .isGreaterThanOrEqualTo(shell.scenario("whole").schedules());
    shell.expect(1, "swaprace replay merged/report.json");
  }

  @Test
  @Tag("bulk")
  void aMissingShardIsInconclusiveAndARepeatedOneRefused() throws Exception {
    shell.expect(
        0, CHECK + "--shard 1/2 --out s1" + SAFE + " && " + CHECK + "--shard 2/2 --out s2" + SAFE);
    shell.expect(0, "swaprace report s1/report.json s2/report.json");
    assertThat(shell.expect(3, "swaprace report s1/report.json")).contains("lacks shard 2/2");
    assertThat(shell.expect(2, "swaprace report s1/report.json s1/report.json"))
        .contains("twice")
        .hasLineCount(1);
  }

  @Tag("bulk")
  @Test
  void aFixCountsOnlyAgainstAnAttackerAsStrong() throws Exception {
    shell.expect(1, CHECK + "--out before" + RACY);
    shell.expect(0, CHECK + "--out after" + SAFE);
    shell.expect(0, CHECK + "--reach contents --out weaker" + SAFE);
    assertThat(shell.expect(0, "swaprace compare before/report.json after/report.json"))
        .containsPattern("FIXED .* deletes");
    assertThat(directory.resolve("swaprace-report/comparison.html")).content().contains("FIXED");
    assertThat(shell.expect(3, "swaprace compare before/report.json weaker/report.json"))
        .contains("weaker reach")
        .doesNotContain("FIXED");
    assertThat(shell.expect(1, "swaprace compare after/report.json before/report.json"))
        .containsPattern("NEW .* deletes");
  }

  @Test
  void aHostileFileNameStaysTextInEveryFormat() throws Exception {
    shell.expect(
        0,
        "rm fixture/old/* && echo x > \"fixture/old/$(printf '<script>\"|`\\n\\033[31m\\377')\"");
    String console =
        shell.expect(1, CHECK + "--out first" + RACY)
            + shell.expect(1, "swaprace report first/report.json");
    assertThat(console).contains("<script>\"|`\\n\\x1b[31m\\xff").doesNotContain("\u001b");
    for (String name : List.of("report.html", "report.sarif", "report.md", "junit.xml")) {
      assertThat(Files.readString(directory.resolve("swaprace-report/" + name)))
          .contains("\\xff")
          .doesNotContain("\u001b");
    }
    assertThat(directory.resolve("swaprace-report/report.html"))
        .content()
        .doesNotContain("<script>\"|");
  }

  @ParameterizedTest
  @CsvSource({
    "report,no report to read",
    "report cut.json,is truncated",
    "report fixture,is a directory",
    "compare cut.json,Name two reports",
    "compare none.json cut.json,no such file"
  })
  void badInputGetsOneLine(String arguments, String message) throws Exception {
    Files.writeString(directory.resolve("cut.json"), "{\"formatVersion\": 1, \"ver");
    assertThat(shell.expect(2, "swaprace " + arguments)).contains(message).hasLineCount(1);
  }

  @Test
  void aScriptThatSwapsSomethingElseRetestsNothing(@TempDir Path place) throws Exception {
    ReviewerShell reviewer = new ReviewerShell(place);
    String scenario =
        "files: {t/a: x, u: y}\ncommand: [sh, -c, 'stat $0/u; cat $0/t/a', '{root}']\nswaps: ";
    Files.writeString(place.resolve("s.yaml"), scenario + "[{entry: t, before: open t/a}]");
    reviewer.expect(1, "swaprace run --out before s.yaml");
    Files.writeString(place.resolve("s.yaml"), scenario + "[{entry: u, before: stat u}]");
    assertThat(
            reviewer.expect(
                3,
                "swaprace run s.yaml; swaprace compare before/report.json"
                    + " swaprace-report/report.json"))
        .contains("another script", "t before open t/a", "0 of 1 cause fixed");
  }
}
