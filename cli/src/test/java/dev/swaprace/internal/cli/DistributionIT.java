package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DistributionIT {
  @Test
  void theNoticesNameEveryLibraryThatIsShipped() throws IOException {
    List<String> libraries =
        Stream.of(new File("target/dist/swaprace/lib").list())
            .filter(jar -> !jar.startsWith("swaprace-"))
            .map(jar -> "`" + jar.replaceFirst("-\\d.*", "") + "`")
            .toList();
    assertThat(libraries).contains("`jffi`");
    assertThat(Files.readString(Path.of("target/dist/swaprace/THIRD-PARTY.md")))
        .contains(libraries);
  }
}
