package dev.swaprace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Fs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;

/** Root can take a squatted directory over, but not what the attacker has left in it. */
class TakeOverTest {
  private interface Step {
    void on(Path directory) throws IOException;
  }

  private static final Step BY_PATH =
      directory -> {
        Files.getFileAttributeView(directory, PosixFileAttributeView.class, NOFOLLOW_LINKS)
            .setOwner(Files.getOwner(Path.of("/proc/self")));
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
      };

  private static final Step BY_DESCRIPTOR =
      directory -> {
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(directory)) {
          var view = stream.getFileAttributeView(PosixFileAttributeView.class);
          view.setOwner(Files.getOwner(Path.of("/proc/self")));
          view.setPermissions(PosixFilePermissions.fromString("rwx------"));
        }
      };

  private static final Step CLEAR = directory -> Files.deleteIfExists(directory.resolve("key"));

  /** Find whether a file that is written after these steps is the attacker's. */
  private static boolean adopts(Step... steps) {
    ScenarioReport report =
        Races.search(
            box ->
                box.race(
                    () -> {
                      Path directory = box.root().resolve("shared");
                      boolean unused = directory.toFile().mkdir();
                      for (Step step : steps) {
                        step.on(directory);
                      }
                      Files.writeString(directory.resolve("key"), "secret");
                    }),
            "reach=sticky",
            "moves=squat");
    assertThat(report.reasons()).isEmpty();
    return Races.harms(report).contains("error adopt");
  }

  @Test
  void aNameThatIsClearedAfterTheTakeOverIsTheTargets() {
    assertThat(adopts(BY_PATH, CLEAR)).isFalse();
    assertThat(adopts(BY_DESCRIPTOR, CLEAR)).isFalse();
  }

  /** An ordinary user cannot take it over, and stops at the EPERM. */
  @Test
  void oneThatIsClearedBeforeItCanBeTakenAgain() {
    assertThat(adopts(CLEAR, BY_PATH)).isEqualTo(Fs.isPrivileged());
    assertThat(adopts(CLEAR, BY_DESCRIPTOR)).isEqualTo(Fs.isPrivileged());
  }

  @Test
  void aListingAfterTheTakeOverShowsAllThatWasLeft() {
    Step requireEmpty =
        directory -> {
          if (requireNonNull(directory.toFile().list()).length > 0) {
            throw new IOException("not empty");
          }
        };
    assertThat(adopts(BY_DESCRIPTOR, requireEmpty)).isFalse();
  }
}
