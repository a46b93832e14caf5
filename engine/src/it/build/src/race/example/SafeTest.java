package example;

import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceTest;
import java.nio.file.Files;

class SafeTest {
  @RaceTest
  void staysInside(Sandbox box) {
    box.race(() -> Files.createDirectory(box.root().resolve("a")));
  }
}
