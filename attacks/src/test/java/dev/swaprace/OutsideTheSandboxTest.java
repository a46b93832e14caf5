package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A lambda runs in this JVM, so what it must not change is refused, and not copied. */
class OutsideTheSandboxTest {
  @TempDir Path real;

  @Test
  void anAttackedLambdaAndItsThreadsChangeOnlyWhatItsCleanRunDid() throws IOException {
    Path kept =
        Files.writeString(Files.createDirectory(real.resolve("mine")).resolve("kept"), "only copy");
    Path log = Files.createFile(real.resolve("log"));
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("job", "");
              box.race(
                  () -> {
                    Files.writeString(log, "ran\n", StandardOpenOption.APPEND);
                    if (Files.isSymbolicLink(box.root().resolve("job"))) {
                      Thread other = new Thread(() -> kept.toFile().delete());
                      other.start();
                      other.join();
                      kept.resolveSibling("new").toFile().mkdir();
                      Files.writeString(log, "");
                    }
                  });
            });
    assertThat(kept.getParent().toFile().list()).containsExactly("kept");
    assertThat(Files.readAllLines(log)).hasSizeGreaterThan(report.schedules());
    assertThat(report.notes()).anyMatch(note -> note.contains("tried to change " + kept));
  }

  @Test
  void itsScratchFilesMayHaveNewNamesInEachRun() {
    ScenarioReport report =
        Races.search(
            box -> {
              box.file("job", "");
              Path scratch = Files.createTempDirectory(real, "run");
              box.race(
                  () -> {
                    Files.move(Files.createFile(scratch.resolve("a")), scratch.resolve("b"));
                    Files.delete(Files.createTempFile("swaprace-test", ""));
                    Files.writeString(box.root().resolve("job"), "new");
                  });
            });
    assertThat(Races.harms(report)).contains("error overwrite");
    assertThat(report.topics()).noneMatch(note -> note.topic() == Note.Topic.REFUSED);
  }
}
