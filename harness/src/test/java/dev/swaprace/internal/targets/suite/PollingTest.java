package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PollingTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStandstillEndsAnAttackUnlessACleanRunHasHadOne(boolean inCleanRun) {
    Polling polling = new Polling();
    Polling.Watch clean = polling.new Watch(true);
    if (inCleanRun) {
      clean.stoodStill();
    }
    Polling.Watch attacked = polling.new Watch(false);
    attacked.stoodStill();

    assertThat(clean.isStuck()).isFalse();
    assertThat(attacked.isStuck()).isEqualTo(!inCleanRun);
  }
}
