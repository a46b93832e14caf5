package example;

import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvictTest {
  @Test
  void evicts(@TempDir Path root) throws Exception {
    new Cache(root).store("a");
    new Cache(root).evict("a");
    assertFalse(Files.exists(root.resolve("a")));
  }
}
