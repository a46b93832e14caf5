package dev.swaprace.internal.intercept.jvm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandstillTest {
  @ParameterizedTest
  @CsvSource({"WAITING, true", "TIMED_WAITING, false"})
  void aThreadWhoseWaitHasALimitMayStillWakeTheRunner(Thread.State state, boolean holds)
      throws Exception {
    CountDownLatch end = new CountDownLatch(1);
    Thread helper =
        new Thread(
            () -> {
              try {
                if (state == Thread.State.WAITING) {
                  end.await();
                } else {
                  end.await(1, TimeUnit.HOURS);
                }
              } catch (InterruptedException e) {
                throw new AssertionError(e);
              }
            });
    CompletableFuture<Standstill> made = new CompletableFuture<>();
    CompletableFuture<Void> released = new CompletableFuture<>();
    Thread runner =
        new Thread(
            () -> {
              made.complete(new Standstill());
              helper.start();
              released.join();
            });
    runner.start();
    try {
      await()
          .pollInSameThread()
          .until(() -> helper.getState() == state && runner.getState() == Thread.State.WAITING);

      assertThat(made.get().holds()).isEqualTo(holds);
    } finally {
      end.countDown();
      released.complete(null);
    }
  }
}
