package dev.swaprace.internal.suite;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TestTimesTest {
  @ParameterizedTest
  @CsvSource({"900, 5, 5", "5, 900, 900", "9000, 5000, 5000", "3000, 5, 3000", "5, 3000, 5"})
  void onlyAGreatChangeReplacesTheEarlierTime(int now, int earlier, int chosenBy) {
    assertThat(TestTimes.steady(now, earlier)).isEqualTo(chosenBy);
  }
}
