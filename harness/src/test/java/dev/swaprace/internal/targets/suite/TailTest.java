package dev.swaprace.internal.targets.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TailTest {
  private static final List<Object> USUAL = List.of("stat", "open");

  @ParameterizedTest
  @CsvSource({
    "saves, 3, 2, false, true",
    "saves, 2, 2, false, false",
    "tearDown, 9, 2, false, false",
    "saves, 9, 1, false, false",
    "saves, 9, 2, true, false"
  })
  void itIsSkippedOnceTheSameFunctionHasGoneOnAsUsual(
      String function, int episodes, int calls, boolean endingDecides, boolean skipped) {
    Tail clean = Tail.toMeasure();
    clean.episodeEnded(USUAL, false);
    Tail tail = Tail.toSkip(clean);
    tail.episodeCalledFrom(new Frame("StoreTest", "saves", "StoreTest.java", 1));
    tail.episodeEnded(USUAL.subList(0, calls), endingDecides);

    // Each episode makes two calls.
    IntStream.range(0, 2 * episodes)
        .mapToObj(call -> new Frame("StoreTest", function, "StoreTest.java", 2 + call / 2))
        .forEach(test -> tail.saw(new Episode(test.label(), 1), test));

    assertThat(tail.isSkipped()).isEqualTo(skipped);
  }
}
