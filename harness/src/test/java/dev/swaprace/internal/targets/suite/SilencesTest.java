package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class SilencesTest {
  private long now;
  private final Silences silences = new Silences(() -> now);

  private Silences.Watch silentAfter(String stack, long millis, boolean clean) {
    Silences.Watch watch = silences.new Watch(clean);
    watch.heard();
    watch.was(stack);
    now += Duration.ofMillis(millis).toNanos();
    return watch;
  }

  private void timeOutAfter(String stack, long millis) {
    Silences.Watch watch = silentAfter(stack, millis, false);
    watch.heard();
    watch.timedOut();
  }

  @Test
  void onlyACallThatHasLedToTwoTimeOutsIsCutShort() {
    timeOutAfter("lock", 5000);
    assertThat(silentAfter("lock", 1000, false).isForGood()).isFalse();
    timeOutAfter("lock", 5000);

    assertThat(silentAfter("lock", 1000, false).isForGood()).isTrue();
    assertThat(silentAfter("lock", 100, false).isForGood()).isFalse();
    assertThat(silentAfter("other", 1000, false).isForGood()).isFalse();
    assertThat(silentAfter("lock", 1000, true).isForGood()).isFalse();
  }

  @Test
  void aSilenceLikeACleanRunsGoesOn() {
    silentAfter("other", 400, true).heard();
    timeOutAfter("lock", 5000);
    timeOutAfter("lock", 5000);

    assertThat(silentAfter("lock", 1000, false).isForGood()).isFalse();
  }

  @Test
  void aRunThatTimedOutAtWorkTeachesNothing() {
    timeOutAfter("lock", 10);
    timeOutAfter("lock", 10);

    assertThat(silentAfter("lock", 1000, false).isForGood()).isFalse();
  }
}
