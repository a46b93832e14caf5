package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PollingTest {
  private final Polling polling = new Polling();

  /** Have a run try to make a lock so many times, at a line. */
  private Polling.Watch run(boolean clean, int tries, int line, boolean movesAreMade) {
    Polling.Watch watch = polling.new Watch(clean);
    for (int count = 0; count < tries; count++) {
      watch.saw(
          mkdir("lock"),
          () -> new Site("", List.of(new Frame("Lock", "take", "Lock.java", line))),
          movesAreMade);
    }
    return watch;
  }

  private static Request mkdir(String name) {
    return new Request(Operation.MKDIR, Set.of(), List.of(new PathArgument(Fs.CWD, name)));
  }

  @Test
  void onlyALineThatHasOutlastedTheTimeOutIsCutShort() {
    Polling.Watch first = run(false, 100, 5, true);
    assertThat(first.isStuck()).isFalse();
    first.ended(true);

    assertThat(run(false, 20, 5, true).isStuck()).isTrue();
    assertThat(run(false, 20, 9, true).isStuck()).isFalse();
    assertThat(run(false, 20, 5, false).isStuck()).isFalse();
  }

  @Test
  void aWaitNoLongerThanACleanRunsGoesOn() {
    run(true, 50, 5, true);
    run(false, 100, 5, true).ended(true);
    assertThat(run(false, 50, 5, true).isStuck()).isFalse();
  }

  @Test
  void manyThreadsThatEachResolveALinkAreNotTakenForAWait() {
    look(true, 16);
    look(false, 1000).ended(true);
    assertThat(look(false, 32).isStuck()).isFalse();
    assertThat(look(false, 100).isStuck()).isTrue();
  }

  private Polling.Watch look(boolean clean, int times) {
    Polling.Watch watch = polling.new Watch(clean);
    Request look = new Request(Operation.STAT, Set.of(), List.of(new PathArgument(Fs.CWD, "top")));
    for (int count = 0; count < times; count++) {
      watch.saw(look, () -> new Site("", List.of(new Frame("Db", "open", "Db.java", 1))), true);
    }
    return watch;
  }

  @Test
  void aLoopThatGaveUpIsNotToBlameForALaterHang() {
    Polling.Watch first = run(false, 100, 5, true);
    first.saw(mkdir("fallback"), () -> new Site("", List.of()), true);
    first.ended(true);
    assertThat(run(false, 100, 5, true).isStuck()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aStandstillEndsAnAttackUnlessACleanRunHasHadOne(boolean inCleanRun) {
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
