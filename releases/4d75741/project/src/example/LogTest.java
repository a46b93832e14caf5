package example;

import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceTest;
import dev.swaprace.junit.Swaprace;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class LogTest {
  @RaceTest
  void raced(Sandbox box) {
    box.file("tree/a", "old");
    box.race(() -> Log.write(box.root()));
  }

  @Test
  void checked() {
    Swaprace.fixture(Path.of("fixture")).check(Log::write).assertGreen();
  }
}
