package dev.swaprace.internal.model.fix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResourcesTest {
  /** Maven's filtering would replace the templates in JavaScript, such as a remedy's. */
  @Test
  void theBuildChangesNoScriptAndNoRemedy() throws IOException {
    Path sources = Path.of("src/main/resources");
    try (Stream<Path> all = Files.walk(sources)) {
      assertThat(all.filter(Files::isRegularFile).filter(file -> !file.endsWith("version.txt")))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(Path.of("target/classes").resolve(sources.relativize(file)))
                      .hasSameBinaryContentAs(file));
    }
  }
}
