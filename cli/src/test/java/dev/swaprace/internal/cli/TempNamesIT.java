package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fixed name in the temp directory is a fault only of the code that has chosen it. */
@Tag("slow")
class TempNamesIT {
  @TempDir Path place;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | DEFAULT = None                                           | given
          1 | import tempfile; DEFAULT = tempfile.gettempdir() + '/app' | None
          """)
  void aTestThatSpellsTheNameMayOnlyBeCheckingIt(int exit, String settings, String argument)
      throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("settings.py", settings)
        .file(
            "lib.py",
            """
            import os, settings
            def save(directory):
                directory = directory or settings.DEFAULT
                os.makedirs(directory, exist_ok=True)
                open(directory + "/data", "w").close()
            """)
        .file(
            "test_lib.py",
            """
            import os, tempfile, lib
            def test_save():
                given = os.path.join(tempfile.gettempdir(), "app")
                lib.save(%s)
                assert os.listdir(given)
            """
                .formatted(argument));
    assertThat(
            project
                .swaprace("test", "--follows-links", "**", "--fail-fast", "--", project.pytest)
                .expect(exit)
                .out())
        .contains(exit == 0 ? "Raced 2 of the 2 lines" : "uses what the attacker has made");
  }
}
