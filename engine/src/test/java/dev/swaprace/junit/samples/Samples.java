package dev.swaprace.junit.samples;

import dev.swaprace.Command;
import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceScenarios;
import dev.swaprace.junit.RaceTest;
import dev.swaprace.model.Harm;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Race tests for the engine's tests to run. Surefire passes nested classes over. */
public final class Samples {
  private Samples() {}

  @Tag("cache")
  public static class Mixed {
    private Path file;

    @BeforeEach
    void fixture(Sandbox box) {
      file = box.file("f", "old");
    }

    @RaceTest
    @Tag("safe")
    void green(Sandbox box) {
      box.race(() -> Files.delete(file));
    }

    @RaceTest
    void red(Sandbox box) {
      box.race(
          () -> {
            if (!Files.isSymbolicLink(file)) {
              Files.writeString(file, "new");
            }
          });
    }

    @RaceTest
    @Disabled("not today")
    void disabled(Sandbox box) {
      throw new AssertionError();
    }

    @Nested
    public class Inner {
      @RaceTest(expectRed = Harm.OVERWRITE)
      void command(Sandbox box) {
        box.race(Command.of("sh", "-c", "echo > $0", file.toString()));
      }
    }
  }

  public static class Unproven {
    @RaceTest
    void untouched(Sandbox box) {
      box.race(() -> {});
    }

    @RaceTest
    void noSandbox() {}

    @RaceTest(depth = 9)
    void wrongOption(Sandbox box) {}

    @RaceTest(expectRed = Harm.DELETE)
    void unexpectedlyGreen(Sandbox box) {
      box.race(() -> Files.createDirectory(box.root().resolve("a")));
    }

    @RaceTest(forbid = "absolute-path")
    void audited(Sandbox box) {
      box.race(() -> Files.createDirectory(box.root().resolve("a")));
    }
  }

  public static class Unfilled {
    @TempDir Path directory;

    @RaceTest
    void usesIt(Sandbox box) {
      box.race(() -> Files.createDirectory(directory.resolve("a")));
    }
  }

  public static class Fuzzed {
    @RaceTest(fuzz = 40)
    void sampled(Sandbox box) {
      box.race(() -> Files.writeString(box.root().resolve("a"), ""));
    }
  }

  @RaceScenarios("src/test/resources/scenarios")
  public static class FromFiles {}

  @RaceScenarios("no/such/place")
  public static class FromNowhere {}
}
