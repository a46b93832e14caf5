package example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.swaprace.junit.Raced;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** Spring keeps its context, and with it the directory, for as long as the JVM lives. */
@Raced
@SpringJUnitConfig
class SpringTest {
  @TempDir static Path directory;
  @Autowired Store store;

  @Configuration
  static class Beans {
    @Bean
    Store store(@Value("${directory}") String directory) {
      return new Store(Path.of(directory), name -> {});
    }
  }

  @DynamicPropertySource
  static void properties(DynamicPropertyRegistry registry) {
    registry.add("directory", directory::toString);
  }

  @Test
  void saves() throws IOException {
    Path file = Files.writeString(directory.resolve("a"), "old");
    store.save("a", StandardOpenOption.WRITE);
    assertEquals("new", Files.readString(file));
  }
}
