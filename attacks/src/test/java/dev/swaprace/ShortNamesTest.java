package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** A cache spreads its files over directories of two random digits, which can be equal. */
class ShortNamesTest {
  @Test
  void oneCleanRunInWhichTwoAreEqualLeavesNoLineUntried() {
    AtomicInteger runs = new AtomicInteger();
    ScenarioReport report =
        Races.search(
            box -> {
              int run = runs.incrementAndGet();
              Path first = box.root().resolve("a" + Integer.toString(run, 36));
              Path second = run == 3 ? first : box.root().resolve("b" + Integer.toString(run, 36));
              box.race(
                  () -> {
                    Files.createDirectories(first);
                    Files.writeString(Files.createDirectories(second).resolve("f"), "new");
                  });
            },
            "moves=symlink",
            "depth=1");

    assertThat(report.reasons()).isEmpty();
    assertThat(Races.harms(report)).contains("error create");
  }
}
