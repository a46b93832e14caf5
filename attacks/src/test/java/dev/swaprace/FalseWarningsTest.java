package dev.swaprace;

import static dev.swaprace.Races.harms;
import static dev.swaprace.Races.search;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FalseWarningsTest {
  /** A disk, unlike tmpfs, gives the number of a deleted inode to the next file. */
  @Test
  void aFileMadeInThePlaceOfASquattedOneIsTheTargetsOwn(@TempDir Path onDisk) {
    ScenarioReport report =
        search(
            box ->
                box.race(
                    () -> {
                      Path file = box.root().resolve("f");
                      Files.deleteIfExists(file);
                      Files.writeString(file, "secret", StandardOpenOption.CREATE_NEW);
                    }),
            "reach=sticky",
            "moves=squat",
            "sandbox-dir=" + onDisk);
    assertThat(report.schedules()).isPositive();
    assertThat(harms(report)).doesNotContain("error adopt");
  }

  @Test
  void linkingAndUnlinkingAHardLinkIsNoHarm() {
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("f", "x");
              box.race(
                  () -> {
                    Files.newInputStream(file, NOFOLLOW_LINKS).close();
                    Files.createLink(box.root().resolve("backup"), file);
                    Files.delete(file);
                  });
            },
            "moves=hardlink");
    assertThat(report.schedules()).isPositive();
    assertThat(harms(report)).isEmpty();
  }

  /** The JDK opens an empty file twice, and any other once. */
  @Test
  void aReadThatOpensItsFileAgainChecksNoContent() {
    ScenarioReport report =
        search(
            box -> {
              Path file = box.file("f", "");
              box.race(
                  () -> {
                    try (Stream<String> lines = Files.lines(file)) {
                      lines.forEach(line -> {});
                    }
                  });
            },
            "moves=tamper,restore");
    assertThat(report.schedules()).isPositive();
    assertThat(harms(report)).isEmpty();
  }
}
