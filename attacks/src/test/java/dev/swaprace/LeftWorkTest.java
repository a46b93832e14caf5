package dev.swaprace;

import static dev.swaprace.Races.search;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.model.Verdict;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that a Java target leaves for later is raced, or the run is not green. */
class LeftWorkTest {
  private final CountDownLatch over = new CountDownLatch(1);
  private final List<Runnable> cleanUp = new ArrayList<>();

  @AfterEach
  void endTheWork() {
    over.countDown();
    cleanUp.forEach(Runnable::run);
  }

  private static ScenarioReport leaving(Code work) {
    return search(
        box ->
            box.race(
                () -> {
                  Files.createDirectory(box.root().resolve("made"));
                  work.run();
                }),
        "timeout=1s",
        "reach=contents",
        "moves=symlink");
  }

  private static void assertInconclusive(ScenarioReport report, String reason) {
    assertThat(report.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    assertThat(report.reasons().get(0)).contains(reason);
  }

  private ScheduledExecutorService pool() {
    ScheduledExecutorService pool =
        Executors.newSingleThreadScheduledExecutor(Daemons.named("later"));
    cleanUp.add(pool::shutdownNow);
    return pool;
  }

  private static Future<?> schedule(ScheduledExecutorService pool) {
    return pool.schedule(() -> {}, 1, TimeUnit.HOURS);
  }

  private TimerTask scheduleOnATimer() {
    Timer timer = new Timer("later", true);
    cleanUp.add(timer::cancel);
    TimerTask task =
        new TimerTask() {
          @Override
          public void run() {}
        };
    timer.schedule(task, TimeUnit.HOURS.toMillis(1));
    return task;
  }

  private void sweep() {
    while (over.getCount() > 0) {
      LockSupport.parkNanos(50_000_000);
    }
  }

  private ScheduledExecutorService busyPool() {
    ScheduledExecutorService pool = pool();
    var unused = schedule(pool);
    return pool;
  }

  @ParameterizedTest
  @ValueSource(strings = {"daemon", "timer", "pool", "pool with an older task"})
  void workThatIsStillToComeIsInconclusive(String where) {
    ScheduledExecutorService older = busyPool();
    assertInconclusive(
        leaving(
            () -> {
              Object unused =
                  switch (where) {
                    case "daemon" -> Daemons.start("later", this::sweep);
                    case "timer" -> scheduleOnATimer();
                    case "pool" -> schedule(pool());
                    default -> schedule(older);
                  };
            }),
        "\"later\" was still at work, or had a task to come");
  }

  @Test
  void cancelledTasksOlderTasksAndIdleThreadsAreGreen() {
    ScheduledExecutorService unusedOlder = busyPool();
    ScenarioReport report =
        leaving(
            () -> {
              TimerTask task = scheduleOnATimer();
              Future<?> future = schedule(pool());
              // Their threads must have begun to wait for them.
              LockSupport.parkNanos(10_000_000);
              task.cancel();
              future.cancel(false);
              cleanUp.add(Daemons.start("hand-made", this::awaitNotice)::interrupt);
            });
    assertThat(report.reasons()).isEmpty();
    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
  }

  private synchronized void awaitNotice() {
    try {
      while (over.getCount() > 0) {
        wait();
      }
    } catch (InterruptedException ended) {
      // The test is over.
    }
  }

  @Test
  void aShutdownHookOfALambdaIsInconclusiveUnlessItIsRemovedAgain() {
    assertInconclusive(leaving(() -> addHook()), "adds a shutdown hook");
    assertThat(leaving(() -> Runtime.getRuntime().removeShutdownHook(addHook())).verdict())
        .isEqualTo(Verdict.GREEN);
  }

  private Thread addHook() {
    Thread hook = new Thread(() -> {});
    Runtime.getRuntime().addShutdownHook(hook);
    cleanUp.add(() -> Runtime.getRuntime().removeShutdownHook(hook));
    return hook;
  }

  @Test
  void deleteOnExitInALambdaIsInconclusiveOnlyInTheRoot(@TempDir Path elsewhere) {
    assertInconclusive(
        search(box -> box.race(() -> box.root().resolve("f").toFile().deleteOnExit())),
        "uses deleteOnExit");
    assertThat(leaving(() -> elsewhere.resolve("f").toFile().deleteOnExit()).verdict())
        .isEqualTo(Verdict.GREEN);
  }

  static void deleteLater(File file) throws IOException {
    file.deleteOnExit();
  }

  @Test
  void deleteOnExitInAWorkerIsRacedAtItsLine() {
    ScenarioReport report =
        search(
            box -> {
              box.file("d/f", "");
              box.race(Command.java(LeftWorkTest.class.getName() + "#deleteLater", "{root}/d/f"));
            },
            "class-path=" + System.getProperty("java.class.path"),
            "reach=contents",
            "moves=symlink",
            "depth=1");
    assertThat(Races.harms(report)).contains("error delete");
    assertThat(Races.errors(report))
        .allMatch(finding -> finding.site().frames().get(0).method().equals("deleteLater"));
  }
}
