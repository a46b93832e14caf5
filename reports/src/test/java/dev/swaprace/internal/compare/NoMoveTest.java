package dev.swaprace.internal.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.render.Samples;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A later run with no schedule retests only what the clean run showed. */
class NoMoveTest {
  private static final Finding RACED = Samples.error("raced");
  private static final Finding BY_INPUT =
      Records.replace(Samples.error("input"), Schedule.class, schedule -> Schedule.CLEAN);

  private static List<String> doubts(Finding... earlier) {
    ScenarioReport green = Samples.scenario("s");
    return Doubts.of(
        Samples.scenario("s", earlier),
        new ScenarioReport(
            "s",
            "",
            Verdict.GREEN,
            2,
            0,
            List.of(),
            List.of(),
            List.of(),
            green.coverage(),
            green.origin(),
            Map.of()));
  }

  @Test
  void itNeedsNoMoveWhereNoErrorDid() {
    assertThat(doubts(BY_INPUT)).isEmpty();
    assertThat(doubts(BY_INPUT, Samples.finding("w", Harm.READ, Severity.WARNING, "old")))
        .isEmpty();
    assertThat(doubts(BY_INPUT, RACED)).containsExactly("no move fired");
  }
}
