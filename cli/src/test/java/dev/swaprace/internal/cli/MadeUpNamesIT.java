package dev.swaprace.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Flaw;
import dev.swaprace.model.Timing;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A random name that a test gives stands for a user's, which an attacker need not guess. */
@Tag("slow")
class MadeUpNamesIT {
  @TempDir Path place;

  private User.Result race(int exit, String library, String tests) throws Exception {
    PythonProject project = new PythonProject(place);
    project
        .user
        .file("lib.py", library)
        .file(
            "test_lib.py",
            """
            import os, tempfile, uuid, lib
            def anywhere(directory=None):
                return os.path.join(directory or tempfile.gettempdir(), uuid.uuid4().hex)
            """
                + tests);
    return project.test("--follows-links", "**").expect(exit);
  }

  @ParameterizedTest
  @CsvSource({"import os", "'import os, random'"})
  void aGuardOnItIsDefeated(String imports) throws Exception {
    String library =
        """

        def save(path):
            if os.path.islink(path):
                raise OSError("a link")
            open(path, "w").close()
        """;

    assertThat(race(1, imports + library, "def test_save(): lib.save(anywhere())").out())
        .contains("a guard is defeated")
        .doesNotContain("WARNING");
  }

  @Test
  void codeThatFollowsALinkThereHasNoWindow() throws Exception {
    String library =
        """
        import os
        def first(path):
            open(path, "w").close()
            os.chmod(path, 0o600)
        def later(source, directory):
            os.stat(source)
            os.makedirs(directory, exist_ok=True)
            open(directory + "/x", "w").close()
        def below(top, name):
            os.makedirs(top + "/sub", exist_ok=True)
            open(top + "/sub/" + name, "w").close()
            os.chmod(top + "/sub/" + name, 0o600)
        def anew(directory):
            os.makedirs(directory, exist_ok=True)
            open(directory + "/x", "w").close()
        """;
    String tests =
        """
        def test_first(tmp_path): lib.first(anywhere(tmp_path))
        def test_later(tmp_path): lib.later(tmp_path, anywhere())
        def test_below(tmp_path): lib.below(str(tmp_path), uuid.uuid4().hex)
        def test_anew():
            directory = tempfile.mkdtemp()
            os.rmdir(directory)
            lib.anew(directory)
        """;

    assertThat(race(0, library, tests).out()).contains("Raced 9 of the 9 lines");
  }

  @Test
  void oneWhoseStartTheTestSpellsOutIsItsOwnThoughTheCodeReadsTheClock() throws Exception {
    String library =
        """
        import os, time
        def log(directory):
            os.makedirs(directory, exist_ok=True)
            with open(directory + "/log", "a") as file:
                file.write(str(time.time()))
        """;
    String test = "def test_log(): lib.log(f'{tempfile.gettempdir()}/logs-{uuid.uuid4()}')";

    assertThat(race(0, library, test).out())
        .contains("Raced 2 of the 2 lines")
        .doesNotContain("WARNING");
  }

  @Test
  void oneThatProductionCodeMakesUpCannotBePlanted() throws Exception {
    String library =
        """
        import os, secrets
        def save(directory):
            path = os.path.join(directory, secrets.token_hex())
            open(path, "w").close()
            os.chmod(path, 0o600)
        """;

    assertThat(race(1, library, "def test_save(tmp_path): lib.save(tmp_path)").errors())
        .map(Finding::flaw)
        .containsExactly(Flaw.OPEN_WINDOW);
  }

  @Test
  void aLinkThatComesAfterAListingOfItsDirectoryIsNotPlanted() throws Exception {
    String library =
        """
        import os
        def save(directory, name):
            if any(entry.is_symlink() for entry in os.scandir(directory)):
                raise OSError("a link")
            open(os.path.join(directory, name), "w").close()
            os.chmod(os.path.join(directory, name), 0o600)
        """;

    assertThat(
            race(1, library, "def test_save(tmp_path): lib.save(tmp_path, uuid.uuid4().hex)")
                .errors())
        .anyMatch(finding -> finding.timing() == Timing.RACE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | java.util.UUID.randomUUID().toString() | name
          1 | "a"                                    | name + java.util.UUID.randomUUID()
          """)
  void onTheJvmTheBytecodeShowsWhoseItIs(int exit, String given, String used) throws Exception {
    User user = new User(place);
    String source =
        """
        class Store {
          static void save(File directory, String name) throws IOException {
            File file = new File(directory, %s);
            new FileOutputStream(file).close();
            file.setExecutable(true);
          }
        }

        public class StoreTest {
          @org.junit.Test public void saves() throws IOException {
            Store.save(java.nio.file.Files.createTempDirectory("a").toFile(), %s);
          }
        }
        """
            .formatted(used, given);
    String[] arguments =
        Stream.concat(
                Stream.of("test", "--follows-links", "**", "--moves", "symlink", "--"),
                Stream.of(user.compileStoreTest(source)))
            .toArray(String[]::new);

    assertThat(user.swaprace(arguments).expect(exit).out())
        .contains(exit == 0 ? "Raced 2 of the 2 lines" : "a window is open");
  }

  /** An attacker can plant all 256 names of two digits, but has to watch for a longer one. */
  @ParameterizedTest
  @CsvSource({"2, 0", "16, 1"})
  void aShortOneCanBePlantedUnderAllItsValues(int digits, int exit) throws Exception {
    race(
        exit,
        """
        import os, uuid
        def save(top):
            directory = os.path.join(top, uuid.uuid4().hex[:%d])
            os.makedirs(directory, exist_ok=True)
            open(os.path.join(directory, "value"), "x").close()
        """
            .formatted(digits),
        "def test_save(tmp_path): lib.save(tmp_path)");
  }
}
