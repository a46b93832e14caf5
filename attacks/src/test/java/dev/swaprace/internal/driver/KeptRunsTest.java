package dev.swaprace.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.AtOnce;
import dev.swaprace.Races;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Turns;
import dev.swaprace.internal.targets.Targets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class KeptRunsTest {
  private final KeptRuns kept = new KeptRuns();
  private int attacks;
  private int attacksBeforeTurn;
  private boolean looksTwice;

  /** Once it has made so many attacks, the target no longer writes. */
  private int givesUpAfter = Integer.MAX_VALUE;

  private ScenarioReport search(Turns turns, Progress progress) {
    ScenarioDefinition plain =
        Races.definition(
            box -> {
              Path file = box.file("d/f", "old");
              box.race(
                  () -> {
                    if (!Files.isSymbolicLink(file)
                        && (!looksTwice || Files.exists(file))
                        && attacks < givesUpAfter) {
                      Files.writeString(file, "new");
                    }
                  });
            },
            "reach=contents",
            "moves=symlink,restore,toggle");
    return Search.run(
        plain.playedBy(
            new ScenarioDefinition.Player() {
              @Override
              public void play(Run run, Targets targets, Script script) throws Throwable {
                attacks += run.isAttack() ? 1 : 0;
                plain.player().play(run, targets, script);
              }

              @Override
              public KeptRuns keptRuns() {
                return kept;
              }
            }),
        turns,
        progress);
  }

  private ScenarioReport search(BooleanSupplier early) {
    attacks = 0;
    return search(turns(early), Progress.NONE);
  }

  private Turns turns(BooleanSupplier early) {
    return new AtOnce(() -> new SuiteMemory(true, false, any -> true).turn(false, Set.of())) {
      @Override
      public boolean isEarly() {
        return early.getAsBoolean();
      }

      @Override
      public SuiteMemory.Turn await() {
        attacksBeforeTurn = attacks;
        return super.await();
      }
    };
  }

  private static void assertSame(ScenarioReport report, ScenarioReport usual) {
    assertThat(report.reasons()).isEmpty();
    assertThat(report.schedules()).isEqualTo(usual.schedules());
    assertThat(report.findings())
        .isNotEmpty()
        .map(Finding::id)
        .isEqualTo(usual.findings().stream().map(Finding::id).toList());
  }

  @Test
  void aSearchThatWaitsForItsTurnMakesItsRunsMeanwhile() {
    ScenarioReport usual = search(() -> false);
    int needed = attacks;
    kept.clear();

    assertSame(search(() -> true), usual);
    assertThat(attacksBeforeTurn).isEqualTo(needed);
    assertThat(attacks).isEqualTo(needed);
  }

  @Test
  void aTurnThatComesMidwayChangesNothing() {
    ScenarioReport usual = search(() -> false);
    int needed = attacks;
    kept.clear();

    assertSame(search(() -> attacks < needed / 2), usual);
    assertThat(attacksBeforeTurn).isBetween(needed / 2, needed - 1);
    assertThat(attacks).isEqualTo(needed);
  }

  @Test
  void aSearchThatWasCutShortGoesOnWhereItWas() {
    ScenarioReport usual = search(() -> false);
    int needed = attacks;
    kept.clear();
    search(turns(() -> false), (done, planned, errors) -> done < usual.schedules() / 2);

    assertSame(search(() -> false), usual);
    assertThat(attacks).isPositive().isLessThan(needed * 3 / 4);
  }

  @Test
  void noRunStandsForATargetThatNowMakesOtherCalls() {
    looksTwice = true;
    search(() -> false);
    int needed = attacks;
    kept.clear();
    looksTwice = false;
    search(() -> false);
    looksTwice = true;

    search(() -> false);
    assertThat(attacks).isEqualTo(needed);
  }

  @Test
  void noRunIsKeptOfATargetThatTheAttacksHaveChanged() {
    ScenarioReport usual = search(() -> false);
    kept.clear();
    givesUpAfter = 1;
    assertThat(search(() -> false).reasons()).isNotEmpty();
    givesUpAfter = Integer.MAX_VALUE;

    assertSame(search(() -> false), usual);
  }
}
