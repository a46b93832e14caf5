package example;

import dev.swaprace.Sandbox;
import dev.swaprace.junit.RaceTest;
import dev.swaprace.junit.Swaprace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

abstract class Contract {
  abstract void use(Path file) throws IOException;

  @Test
  void inherited(@TempDir Path fixture) throws IOException {
    Files.writeString(Files.createDirectory(fixture.resolve("d")).resolve("f"), "text");
    Swaprace.fixture(fixture).check(root -> use(root.resolve("d/f"))).assertGreen();
  }

  @Nested
  class Inner {
    @RaceTest
    void nested(Sandbox box) {
      Path file = box.file("d/f", "text");
      box.race(() -> use(file));
    }
  }
}
