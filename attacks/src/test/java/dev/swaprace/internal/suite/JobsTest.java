package dev.swaprace.internal.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class JobsTest {
  private static Jobs.Task on(String line, Consumer<Jobs.Job> work) {
    return new Jobs.Task(Set.of(line), null, false, work);
  }

  @Test
  void aTaskStartsEarlyButHasItsTurnOnlyAfterThoseBeforeIt() {
    List<String> events = new CopyOnWriteArrayList<>();
    try (Jobs jobs = new Jobs(2, () -> null)) {
      jobs.run(
          List.of(
              on(
                  "line",
                  job -> {
                    job.awaitTurn();
                    await().until(() -> !events.isEmpty());
                    events.add("first");
                  }),
              on(
                  "line",
                  job -> {
                    events.add("early: " + job.hasTurn());
                    job.awaitTurn();
                    events.add("second");
                  })));
    }
    assertThat(events).containsExactly("early: false", "first", "second");
  }
}
