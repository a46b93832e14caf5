package dev.swaprace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.linux.Fs;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

@Tag("slow")
class SoakTest {
  private static final int RUNS = Bulk.or(10_000, 40_000);

  private record Held(long heap, int descriptors, int threads, int entries) {
    static Held now(Path sandboxes) {
      // The serial collector leaves some dead objects in place, but for every fourth full
      // collection.
      long heap =
          LongStream.range(0, 4)
              .map(
                  round -> {
                    System.gc();
                    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
                  })
              .min()
              .orElseThrow();
      // The JVM's own threads open a file for a moment now and then.
      int descriptors =
          IntStream.range(0, 200).map(look -> Fs.names("/proc/self/fd").size()).min().orElseThrow();
      return new Held(
          heap, descriptors, Thread.activeCount(), Trees.survey(sandboxes.toString(), RUNS).size());
    }
  }

  static final class InMemory implements TempDirFactory {
    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context)
        throws IOException {
      return Files.createTempDirectory(Path.of("/dev/shm"), "soak");
    }
  }

  @Test
  void thousandsOfSchedulesLeaveEverythingFlat(@TempDir(factory = InMemory.class) Path sandboxes) {
    List<Held> held = new ArrayList<>();
    ScenarioReport report =
        Search.fuzz(
            Races.definition(
                box -> box.race(() -> Files.writeString(box.root().resolve("f"), "x")),
                "sandbox-dir=" + sandboxes,
                "moves=symlink,fail",
                "feedback=false",
                "jobs=2",
                "reach=contents",
                "seed=1",
                "runs=" + RUNS,
                "budget=10m"),
            (done, planned, errors) ->
                (done != RUNS / 5 && done != RUNS) || held.add(Held.now(sandboxes)));
    assertThat(report.schedules()).isEqualTo(RUNS);
    Held early = held.get(0);
    Held late = held.get(1);
    // A leak of 256 bytes in each run would break this bound, and of 64 at the full size.
    assertThat(late.heap() - early.heap()).isLessThan(2_000_000);
    assertThat(late.descriptors()).isLessThanOrEqualTo(early.descriptors());
    // A pool may add a thread when its idle one is a moment late.
    assertThat(late.threads()).isLessThan(early.threads() + 5);
    assertThat(late.entries()).isLessThan(200);
    assertThat(sandboxes).isEmptyDirectory();
  }
}
