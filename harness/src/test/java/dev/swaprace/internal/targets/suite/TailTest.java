package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TailTest {
  @ParameterizedTest
  @CsvSource({
    "SKIP, saves, 3, true",
    "SKIP, saves, 2, false",
    "SKIP, tearDown, 9, false",
    "MEASURE, saves, 9, false"
  })
  void itBeginsOnceTheSameFunctionHasPlainlyGoneOn(
      Tail.Use use, String function, int episodes, boolean skipped) {
    Tail tail = new Tail(use);
    tail.episodeCalledFrom(new Frame("StoreTest", "saves", "StoreTest.java", 1));

    // Each episode makes two calls.
    IntStream.range(0, 2 * episodes)
        .mapToObj(call -> new Frame("StoreTest", function, "StoreTest.java", 2 + call / 2))
        .forEach(test -> tail.saw(new Episode(test.label(), 1), test));

    assertThat(tail.isSkipped()).isEqualTo(skipped);
  }
}
