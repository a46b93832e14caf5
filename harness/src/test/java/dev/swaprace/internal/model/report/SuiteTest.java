package dev.swaprace.internal.model.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuiteTest {
  private static Suite.Reached site(String id, String line, Suite.State state) {
    return new Suite.Reached(id, line, line, false, List.of(), state, "", "", "", List.of(), "");
  }

  private static Suite of(Suite.Reached... sites) {
    return new Suite(1, List.of(sites), List.of(), List.of(), List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "NOT_RACED, RACED, false",
    "PRIVATE, PRIVATE, false",
    "PRIVATE, NOT_RACED, true",
    "LEFT_OUT, ELSEWHERE, true",
    "NOT_RACED, OTHER_SHARD, false"
  })
  void aLineIsMissedUnlessOneSiteWasRacedOrNoneNeedsIt(
      Suite.State one, Suite.State other, boolean missed) {
    Suite suite = of(site("1", "a.py:1", one), site("2", "a.py:1", other));
    assertThat(suite.lines()).hasSize(1);
    assertThat(suite.whyNotWhole().isPresent()).isEqualTo(missed);
  }

  @Test
  void aRacedLookDoesNotCoverTheUseOnItsLine() {
    Suite.Reached look =
        new Suite.Reached(
            "1", "a.py:1", "a.py:1", true, List.of(), Suite.State.RACED, "", "", "", List.of(), "");
    assertThat(of(look, site("2", "a.py:1", Suite.State.NOT_RACED)).whyNotWhole()).isPresent();
  }

  @Test
  void thePartsOfARunAreJudgedAsOne() {
    Suite first =
        of(
            site("1", "a.py:1", Suite.State.NOT_RACED),
            site("2", "b.py:1", Suite.State.NOT_RACED),
            site("3", "b.py:1", Suite.State.OTHER_SHARD));
    Suite second =
        of(site("1", "a.py:1", Suite.State.RACED), site("3", "b.py:1", Suite.State.NOT_RACED));
    assertThat(first.and(second, true).reasonsOfSum(first.whyNotWhole().stream().toList()))
        .singleElement()
        .asString()
        .contains("b.py:1")
        .doesNotContain("a.py:1");
  }
}
