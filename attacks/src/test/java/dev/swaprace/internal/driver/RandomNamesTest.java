package dev.swaprace.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RandomNamesTest {
  private static final Random RANDOM = new Random(1);

  private static List<String> samples(IntFunction<String> name) {
    return IntStream.range(0, 10).mapToObj(name).toList();
  }

  @Test
  void namesFromAGeneratorAreRandom() {
    for (int round = 0; round < 200; round++) {
      assertThat(
              List.<IntFunction<String>>of(
                  run -> "tmp" + Long.toUnsignedString(RANDOM.nextLong()) + ".txt",
                  run -> new UUID(RANDOM.nextLong(), RANDOM.nextLong()).toString(),
                  run ->
                      Integer.toHexString(4000 + run)
                          + "."
                          + Integer.toHexString(RANDOM.nextInt() | 1 << 31)))
          .allMatch(name -> RandomNames.areRandom(samples(name)));
    }
  }

  @Test
  void countersClocksAndShortNamesAreNot() {
    assertThat(
            List.<IntFunction<String>>of(
                run -> "fixed",
                run -> "app" + Integer.toHexString(0xffe + 3 * run),
                run ->
                    "log"
                        + (1_700_000_000_000_000_000L
                            + run * 1_234_567_891L
                            + RANDOM.nextInt(1_000_000)),
                run -> RANDOM.nextInt(32_768) + ".a-long-suffix-that-they-all-share"))
        .noneMatch(name -> RandomNames.areRandom(samples(name)));
  }
}
