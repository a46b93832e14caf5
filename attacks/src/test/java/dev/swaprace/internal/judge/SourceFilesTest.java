package dev.swaprace.internal.judge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceFilesTest {
  @TempDir Path project;

  private boolean follows(String glob, Frame frame) {
    return new SourceFiles(
            Options.of(
                Map.of("follows-links", List.of(glob.replace("HERE", project.toString()))),
                project.toString()))
        .followLinks(new Site(frame.label(), List.of(frame)));
  }

  @ParameterizedTest
  @CsvSource({
    "**, true",
    "Copier.java, true",
    "org/acme/io/**, true",
    "core/src/main/java/org/acme/io/**, true",
    "core/src/main/java/org/acme/io/Copier.java, true",
    "*/src/**, true",
    "./core, true",
    "HERE/core/**, true",
    "core/src/main/java/org/acme/net/**, false",
    "other/**, false",
    "Cop.java, false"
  })
  void aClassIsFoundByItsPackageOrItsPlaceInTheProject(String glob, boolean matches)
      throws IOException {
    Files.createFile(
        Files.createDirectories(project.resolve("core/src/main/java/org/acme/io"))
            .resolve("Copier.java"));
    Files.createDirectories(project.resolve("other"));
    assertThat(follows(glob, new Frame("org.acme.io.Copier$1", "copy", "Copier.java", 3)))
        .isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource({
    "lib.py, true",
    "pkg/**, true",
    "pkg/, true",
    "*.py, true",
    "HERE/pkg/lib.py, true",
    "lib/**, false",
    "other/lib.py, false"
  })
  void aScriptIsFoundByItsPath(String glob, boolean matches) {
    assertThat(follows(glob, Frame.in(Language.PYTHON, project + "/pkg/lib.py", "save", 3, 0)))
        .isEqualTo(matches);
  }
}
