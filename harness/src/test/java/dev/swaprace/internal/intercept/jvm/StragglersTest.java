package dev.swaprace.internal.intercept.jvm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.system.linux.Daemons;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

class StragglersTest {
  /** Tests in parallel start virtual threads too. Any thread will do to stand for one here. */
  @Test
  void aVirtualThreadIsWaitedForUnlessAnotherTestStartedIt() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    Thread waiting =
        Daemons.start(
            "swaprace-stand-in",
            () -> {
              while (release.getCount() > 0) {
                LockSupport.parkNanos(1_000_000);
              }
            });
    ExecutorService runner = Executors.newSingleThreadExecutor();
    try {
      Stragglers stragglers = new Stragglers();
      Callable<String> await = () -> stragglers.await(System.nanoTime(), 0, name -> {});
      runner.submit(stragglers::begin).get();
      stragglers.startedVirtual(waiting);
      assertThat(runner.submit(await).get()).isNull();
      runner.submit(() -> stragglers.startedVirtual(waiting)).get();
      assertThat(runner.submit(await).get()).isEqualTo("swaprace-stand-in");
    } finally {
      release.countDown();
      runner.shutdown();
    }
  }

  @Test
  void aServiceIsLeftBehindOnlyIfItDoesNotComeToRest() throws Exception {
    Stragglers stragglers = new Stragglers();
    CountDownLatch release = new CountDownLatch(1);
    List<String> leftBehind = new ArrayList<>();
    stragglers.begin();
    try {
      Daemons.start("brief", () -> LockSupport.parkNanos(5_000_000));
      Daemons.start(
          "endless",
          () -> {
            while (release.getCount() > 0) {
              LockSupport.parkNanos(1_000_000);
            }
          });
      assertThat(stragglers.await(System.nanoTime(), 0, leftBehind::add)).isNull();
    } finally {
      release.countDown();
    }
    assertThat(leftBehind).contains("endless").doesNotContain("brief");
  }
}
