package dev.swaprace.internal.benchmarks;

import dev.swaprace.Command;
import dev.swaprace.Scenario;
import dev.swaprace.internal.catalogue.ViewJobs;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.linux.Fs;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** See how time and resources grow with the size of the tree, and with the number of runs. */
final class Growth {
  private static final int BUDGET_SECONDS = 10;
  private static final int RUNS = 100_000;

  private record Measure(double firstMillis, double heap, double seconds) {}

  private Growth() {}

  private static double liveHeap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6;
  }

  static void withTheTree() throws IOException {
    Table table =
        new Table(
            "Files",
            "First finding, ms",
            "Peak live heap, MB",
            "Time on a budget of " + BUDGET_SECONDS + " s");
    Measure unused = search(100);
    Measure small = search(100);
    Measure large = search(1000);
    table.row(100, small.firstMillis(), small.heap(), small.seconds());
    table.row(1000, large.firstMillis(), large.heap(), large.seconds());
    table.row("Ratio", large.firstMillis() / small.firstMillis(), large.heap() / small.heap(), "");
  }

  private static Measure search(int files) throws IOException {
    try (Scratch scratch = Scratch.create()) {
      Path fixture =
          scratch.write(
              "fixture",
              IntStream.range(0, files).mapToObj(i -> "tree/" + i / 10 + "/" + i).toList());
      ScenarioDefinition definition =
          ScenarioDefinition.of(
              Scenario.of(
                      "walk",
                      box -> box.race(() -> ViewJobs.walkAndDelete(box.root().resolve("tree"))))
                  .with("fixture", fixture.toString())
                  .with("budget", BUDGET_SECONDS + "s"));
      List<Double> firsts = new ArrayList<>();
      for (int round = 0; round < 7; round++) {
        long start = System.nanoTime();
        List<Double> found = new ArrayList<>();
        Search.run(
            definition,
            (done, planned, errors) -> errors == 0 || !found.add(Scratch.millisSince(start)));
        firsts.add(found.get(0));
      }
      List<Double> heaps = new ArrayList<>();
      long start = System.nanoTime();
      Search.run(
          definition,
          (done, planned, errors) ->
              Scratch.millisSince(start) < 1000 * heaps.size() || heaps.add(liveHeap()));
      return new Measure(
          Table.median(firsts), Collections.max(heaps), Scratch.millisSince(start) / 1000);
    }
  }

  static void withTheRuns() throws IOException {
    Table table =
        new Table(
            "Target", "Schedules", "Live heap, MB", "Descriptors", "Threads", "Entries on disk");
    soak(
        table,
        "in-process",
        box -> box.race(() -> ViewJobs.walkAndDelete(box.root().resolve("tree"))));
    soak(table, "`rm -rf`", box -> box.race(Command.of("rm", "-rf", "{root}/tree")));
  }

  private static void soak(Table table, String name, Scenario.Body race) throws IOException {
    try (Scratch scratch = Scratch.create()) {
      String sandboxes = scratch.write("sandboxes", List.of()).toString();
      Search.fuzz(
          ScenarioDefinition.of(
              Scenario.of(name, race)
                  .with("fixture", scratch.write("fixture", Costs.TREE).toString())
                  .with("sandbox-dir", sandboxes)
                  .with("seed", "1")
                  .with("runs", "" + RUNS)
                  .with("budget", "1h")),
          (done, planned, errors) -> {
            if (done == RUNS / 10 || done == RUNS / 2 || done == RUNS) {
              table.row(
                  name,
                  done,
                  liveHeap(),
                  Fs.names("/proc/self/fd").size(),
                  Fs.names("/proc/self/task").size(),
                  Trees.survey(sandboxes, RUNS).size());
            }
            return true;
          });
    }
  }
}
