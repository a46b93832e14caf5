package dev.swaprace.internal.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class SessionsTest {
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
