package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fixed name in the temp directory is a fault only of the code that has chosen it. */
@Tag("slow")
class TempNamesIT {
  @TempDir Path place;

  @ParameterizedTest
  @CsvSource({
    "0, pass, Only a test that leaves that name free",
    "1, assert not lib.load(), Read the file only if it belongs to you"
  })
  void anotherUsersFileIsTriedIfAnyTestLeavesItsNameFree(int exit, String second, String words)
      throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file(
            "lib.py",
            """
            import os, tempfile
            def load():
                path = tempfile.gettempdir() + "/status"
                return os.path.exists(path) and open(path).read()
            """)
        .file(
            "test_lib.py",
            """
            import pathlib, tempfile, lib
            def test_first():
                status = pathlib.Path(tempfile.gettempdir(), "status")
                status.write_text("up")
                assert lib.load()
                status.unlink()
            def test_second():
                %s
            """
                .formatted(second));

    User.Result result = project.swaprace("test", "--follows-links", "**", "--", project.pytest);

    assertThat(result.expect(exit).out()).containsIgnoringCase(words);
  }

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | given
          1 | Store.place("app")
          """)
  void onTheJvmOnlyTheMethodsThatATestUsesCount(int exit, String argument) throws Exception {
    User user = new User(place);
    String source =
        """
        class Store {
          static File place(String name) { return new File(System.getProperty("java.io.tmpdir"), name); }
          static void save(File directory) throws IOException {
            directory.mkdirs();
            new FileOutputStream(new File(directory, "data")).close();
          }
        }
        public class StoreTest {
          @org.junit.Test public void saves() throws IOException {
            File given = new File(System.getProperty("java.io.tmpdir"), "app");
            Store.save(%s);
            org.junit.Assert.assertTrue(new File(given, "data").delete() && given.delete());
          }
        }
        """
            .formatted(argument);
    String[] arguments =
        Stream.concat(
                Stream.of("test", "--follows-links", "**", "--fail-fast", "--"),
                Stream.of(user.compileStoreTest(source)))
            .toArray(String[]::new);
    assertThat(user.swaprace(arguments).expect(exit).out())
        .contains(exit == 0 ? "Raced 2 of the 2 lines" : "uses what the attacker has made");
  }
}
