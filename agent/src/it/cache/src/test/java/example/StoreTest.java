package example;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreTest {
  @Test
  void stores(@TempDir Path root) throws Exception {
    new Cache(root).store("a");
    assertTrue(Files.exists(root.resolve("a")));
  }
}
