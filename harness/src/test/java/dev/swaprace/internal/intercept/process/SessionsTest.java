package dev.swaprace.internal.intercept.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.system.linux.Fs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SessionsTest {
  /** If it did, and this JVM were killed, it would wait on its own copy for ever. */
  @Test
  void aProgramThatIsStartingHoldsNoListener() {
    try (Sessions sessions = new Sessions()) {
      Launch nothing = new Launch("/bin/true", List.of("true"), Map.of(), "/", false);
      CompletableFuture<ProcessInterceptor.Exit> exit;
      List<String> held;
      // Its first call is answered only once it is added, which needs this lock.
      synchronized (sessions) {
        exit =
            CompletableFuture.supplyAsync(
                () ->
                    ProcessInterceptor.run(
                        nothing, ProcessInterceptor.IGNORE, Duration.ofMinutes(5), sessions));
        String descriptors =
            Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(SessionsTest::starting, Optional::isPresent)
                    .orElseThrow()
                + "/fd";
        held =
            Fs.names(descriptors).stream()
                .map(name -> Fs.readLink(descriptors + "/" + name))
                .toList();
      }
      assertThat(exit.join().code()).isZero();
      assertThat(held).isNotEmpty().doesNotContain("anon_inode:seccomp notify");
    }
  }

  private static Optional<String> starting() {
    String child = "\\d+ \\(swaprace-spawn\\) \\w " + ProcessHandle.current().pid() + " (?s).*";
    return Fs.names("/proc").stream()
        .map(name -> "/proc/" + name)
        .filter(process -> Fs.text(process + "/stat").matches(child))
        .findFirst();
  }

  /** Ctrl-C can come at any point of a start, even before the program leads its session. */
  @Test
  @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void closingWhileAProgramStartsEndsItAndReturns() {
    Launch sleep = new Launch("/bin/sleep", List.of("sleep", "300"), Map.of(), "/", false);
    Launch nothing = new Launch("/bin/true", List.of("true"), Map.of(), "/", false);
    for (int micros = 0; micros < 1500; micros += 10) {
      Sessions sessions = new Sessions();
      ProcessInterceptor.run(nothing, ProcessInterceptor.IGNORE, Duration.ofMinutes(5), sessions);
      CompletableFuture<Void> closed =
          CompletableFuture.runAsync(
              sessions::close, CompletableFuture.delayedExecutor(micros, TimeUnit.MICROSECONDS));
      assertThat(
              ProcessInterceptor.run(
                      sleep, ProcessInterceptor.IGNORE, Duration.ofMinutes(5), sessions)
                  .code())
          .isNotZero();
      closed.join();
    }
  }
}
