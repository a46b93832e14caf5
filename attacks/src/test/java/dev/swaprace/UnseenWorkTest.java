package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.model.Verdict;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a lambda does in the root with no call that can be raced makes the run inconclusive. */
class UnseenWorkTest {
  private interface Work {
    void on(Path file) throws Exception;
  }

  private final List<Thread> hooks = new ArrayList<>();

  @AfterEach
  void removeTheHooks() {
    hooks.forEach(Runtime.getRuntime()::removeShutdownHook);
  }

  private static ScenarioReport search(Work work) {
    return Races.search(
        box -> {
          box.file("file", "old");
          box.race(
              () -> {
                Files.createDirectory(box.root().resolve("made"));
                work.on(box.root().resolve("file"));
              });
        },
        "reach=contents",
        "moves=symlink",
        "depth=1");
  }

  /** AssertJ stands for the library: it is the innermost caller of {@code addShutdownHook}. */
  private void addThroughLibrary(Runnable task) {
    Thread hook = new Thread(task);
    hooks.add(hook);
    assertThat(hook).satisfies(Runtime.getRuntime()::addShutdownHook);
  }

  @Test
  void aLibrarysShutdownHookThatHoldsAPathInTheRoot() {
    assertThat(search(file -> addThroughLibrary(file.toFile()::exists)).reasons())
        .singleElement()
        .asString()
        .contains("holds a path in the root");
  }

  @Test
  void butNotOneThatHoldsNone() {
    ScenarioReport report =
        search(file -> addThroughLibrary(new File("/").getAbsoluteFile()::exists));
    assertThat(report.verdict()).isEqualTo(Verdict.GREEN);
    assertThat(report.notes()).anyMatch(note -> note.contains("A library adds a shutdown hook"));
  }

  @Test
  void nativeCodeThatOnlySetsTimes() {
    assertThat(search(file -> Pinned.setTimes(file.toString(), 1, 1)).reasons())
        .singleElement()
        .asString()
        .contains("no intercepted call");
  }
}
