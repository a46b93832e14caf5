package dev.swaprace.internal.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConsoleTest {
  @Test
  void aFindingShowsTargetAndAttackerSideBySide() {
    Finding finding = Samples.error("c");
    assertThat(Console.render(Samples.report(Samples.scenario("evict", finding)), Samples.JSON))
        .isEqualTo(
            """
            evict: RED, 1 cause, 1 failing finding

            RED  Cause 1: evict checks for a link at Cache.java:41, and follows one at line 44

              target                                                      attacker
              lstat    old        Cache.java:41  check
                                                                          swap old -> <outside>/old
              opendir  old        Cache.java:44  use
              unlink   old/a.txt  Cache.java:47  deleted <outside>/old/a.txt

              Kind    a guard is defeated
              Finding ID at Cache.java:47: deletes a file outside the root (race, CWE-363)
              Edit    Cache.java:44, in evict
              Fix     open it once
              Replay  swaprace replay swaprace-report/report.json ID

              Searched 2 calls with 4 schedules. The attacker could change anything inside the root, and replace the root.

            Report: swaprace-report/report.html
            RED: 1 cause, 1 failing finding in 1 scenario
            """
                .replace("ID", finding.id()));
  }

  @Test
  void aLongPathLosesItsMiddleUnlessAllIsAskedFor() {
    String path = "cache/" + "between/".repeat(8) + "old/entry";
    Report report =
        Samples.report(
            Samples.scenario("s", Samples.finding("c", Harm.DELETE, Severity.ERROR, path)));

    assertThat(Console.render(report, Samples.JSON))
        .contains("swap cache/.../old/entry -> <outside>/.../old/entry")
        .doesNotContain("between");
    assertThat(Console.render(report, Samples.JSON, true)).contains("swap " + path);
  }

  @Test
  void aWarningTakesOneLineAndSaysWhyItIsOnlyThat() {
    Finding hang = Samples.finding("c", Harm.HANG, Severity.WARNING, "a");
    assertThat(Console.render(Samples.scenario("s", hang), Samples.JSON).lines())
        .hasSize(5)
        .anyMatch(
            line -> line.startsWith("    Only a warning: The attacker can make the target wait"))
        .contains(
            "  WARNING  "
                + hang.id()
                + "  does harm of the kind hang (race, CWE-363) at Cache.java:47");
  }

  @Test
  void manyWarningsWithOneReasonAreCutShortUnlessAllAreAskedFor() {
    Finding[] hangs =
        IntStream.range(0, 6)
            .mapToObj(
                each -> Samples.finding("c" + each, Harm.HANG, Severity.WARNING, "a", 50 + each))
            .toArray(Finding[]::new);
    Report report = Samples.report(Samples.scenario("s", hangs));

    assertThat(Console.render(report, Samples.JSON).lines())
        .contains("  and 3 more like these; --verbose lists them")
        .filteredOn(line -> line.contains("WARNING"))
        .hasSize(3);
    assertThat(Console.render(report, Samples.JSON, true).lines())
        .filteredOn(line -> line.contains("WARNING"))
        .hasSize(6);
  }

  @Test
  void flagsThatNoFindingProvesAreOneLineUnlessAllAreAskedFor() {
    Finding flag = Samples.finding("f", Harm.AUDIT, Severity.WARNING, "a");
    Report alone = Samples.report(Samples.scenario("s", flag));
    assertThat(Console.render(alone, Samples.JSON))
        .contains("--verbose also have 1 audit flag that no finding proves")
        .doesNotContain(flag.id());
    assertThat(Console.render(alone, Samples.JSON, true)).contains("AUDIT  " + flag.id());
    assertThat(
            Console.render(
                Samples.report(Samples.scenario("s", Samples.error("c"), flag)),
                Samples.JSON,
                true))
        .doesNotContain("audit flag", flag.id());
  }

  @Test
  void aFuzzRunSaysThatItSampled() {
    Coverage fuzz = Samples.coverage(Coverage.Mode.FUZZ, Reach.ROOT, 1, 1, "a");
    assertThat(Console.render(Samples.scenario("s", fuzz, List.of()), Samples.JSON))
        .contains("Sampled 4 runs with seed 42, giving 3 distinct traces", "can miss")
        .doesNotContain("Searched");
  }

  @Test
  void aGreenShardSaysThatItIsOnlyAShard() {
    Coverage shard = Samples.coverage(Coverage.Mode.SEARCH, Reach.ROOT, 2, 3, "a");
    assertThat(Console.render(Samples.scenario("s", shard, List.of()), Samples.JSON))
        .contains("only shard 2 of 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "JUNIT|Replay  mvn test -Dtest='a.CacheTest#evicts' -Dswaprace.replay=",
        "AUDIT|call Cache.evict on box.root()"
      })
  void theReplayLineFitsTheOrigin(Origin.From from, String line) {
    Origin origin = Origin.of(from, "a.CacheTest#evicts", List.of());
    ScenarioReport scenario =
        Samples.from(Samples.scenario("s", Samples.error("c")), origin, Map.of());
    assertThat(Console.render(scenario, Samples.JSON)).contains(line);
  }

  @Test
  void twoScenariosOfOneNameBothShowInTheTable() {
    Report report =
        Samples.report(Samples.scenario("s", Samples.error("c")), Samples.scenario("s"));
    assertThat(Console.table(report))
        .isEqualTo("scenario  verdict\ns         RED (1)\ns (2)     GREEN\n");
  }

  @Test
  void hostileNamesCannotDriveTheTerminal() {
    String text =
        Console.render(Samples.hostile(), Path.of("a\u001b/report.json"))
            + Console.table(Samples.hostile());
    assertThat(text)
        .matches("[ -~\\n]*")
        .contains("\\x1b[31m", "\\xff\\xc0")
        .doesNotContain("\n# b");
  }
}
