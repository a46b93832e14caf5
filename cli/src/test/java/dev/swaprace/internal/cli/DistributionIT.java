package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

class DistributionIT {
  private static final Path DISTRIBUTION = Path.of("target/dist/swaprace");
  private static final Pattern QUOTED = Pattern.compile("`([^`]+)`");

  @Test
  void everyLibraryThatIsShippedHasItsLicence() throws IOException {
    assertThat(libraries()).map(DistributionIT::name).contains("jffi");
    for (Path library : libraries()) {
      assertHasLicence(DISTRIBUTION, library);
    }
  }

  @Test
  void theAgentCarriesTheLicenceOfEveryLibraryInIt() throws IOException {
    List<String> bundled = new ArrayList<>();
    try (FileSystem agent =
        FileSystems.newFileSystem(DISTRIBUTION.resolve("lib/swaprace-agent.jar"))) {
      for (Path library : libraries()) {
        if (hasPartOf(agent.getPath("META-INF/swaprace"), library)) {
          bundled.add(name(library));
          assertHasLicence(agent.getPath("META-INF"), library);
        }
      }
    }
    String notices = Files.readString(DISTRIBUTION.resolve("THIRD-PARTY.md"));
    assertThat(quoted(notices.substring(notices.indexOf("`swaprace-agent.jar` contains"))))
        .containsAll(bundled);
    assertThat(bundled).contains("jffi");
  }

  private static void assertHasLicence(Path directory, Path library) throws IOException {
    List<String> files =
        Files.readAllLines(directory.resolve("THIRD-PARTY.md")).stream()
            .filter(line -> line.startsWith("| `"))
            .map(row -> row.split("\\|"))
            .filter(cells -> quoted(cells[1]).contains(name(library)))
            .flatMap(cells -> quoted(cells[4]).stream())
            .toList();
    assertThat(files).as("The files that THIRD-PARTY.md names for %s", name(library)).isNotEmpty();
    for (String file : files) {
      assertThat(directory.resolve("licenses").resolve(file)).isNotEmptyFile();
    }
  }

  private static boolean hasPartOf(Path directory, Path library) throws IOException {
    try (ZipFile jar = new ZipFile(library.toFile())) {
      return jar.stream()
          .anyMatch(entry -> Files.isRegularFile(directory.resolve(entry.getName())));
    }
  }

  private static List<Path> libraries() throws IOException {
    try (Stream<Path> jars = Files.list(DISTRIBUTION.resolve("lib"))) {
      return jars.filter(jar -> !name(jar).startsWith("swaprace-")).toList();
    }
  }

  private static String name(Path jar) {
    return jar.getFileName().toString().replaceFirst("-\\d.*", "");
  }

  private static List<String> quoted(String text) {
    return QUOTED.matcher(text).results().map(match -> match.group(1)).toList();
  }
}
