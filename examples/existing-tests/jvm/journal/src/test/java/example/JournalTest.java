package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Its own set-up and clean-up are racy too, which is no finding. */
class JournalTest {
  @TempDir Path directory;

  @BeforeEach
  void setUp() throws IOException {
    if (!Files.exists(directory.resolve("log"))) {
      Files.write(directory.resolve("log"), new byte[1]);
    }
  }

  @AfterEach
  void cleanUp() throws IOException {
    if (!Files.isSymbolicLink(directory.resolve("log"))) {
      Files.write(directory.resolve("log"), new byte[0]);
    }
  }

  @Test
  void appends() throws IOException {
    Journal.append(directory.resolve("log"), 'a');
    assertEquals(2, Files.size(directory.resolve("log")));
  }
}
