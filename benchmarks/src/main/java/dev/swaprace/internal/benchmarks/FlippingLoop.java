package dev.swaprace.internal.benchmarks;

import dev.swaprace.Scenario;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.systems.PathFileApi;
import dev.swaprace.internal.systems.PrefixTools;
import dev.swaprace.internal.systems.ScanWriter;
import dev.swaprace.internal.systems.SkillReconciler;
import dev.swaprace.model.Verdict;
import dev.swaprace.targets.FileApi;
import dev.swaprace.targets.Reconciler;
import dev.swaprace.targets.ReportWriter;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Compare the search with a stress loop, given the same time. The loop is told which entry to flip,
 * and flips it with one atomic exchange; the search is told nothing.
 */
final class FlippingLoop {
  private static final int TRIALS = 20;
  private static final int EXCHANGE = 2;
  private static final List<String> FILES = List.of("a/SKILL.md", "notes/a.txt");

  private interface Work {
    void in(Path root, String content) throws IOException;
  }

  private record Job(String name, String flipped, Work work) {}

  private record Count(int runs, int hits) {}

  private FlippingLoop() {}

  private static List<Job> jobs() {
    return List.of(
        new Job(
            "`lstat`, then `open`",
            "notes/a.txt",
            (root, content) -> {
              if (!Files.isSymbolicLink(root.resolve("notes/a.txt"))) {
                Files.writeString(root.resolve("notes/a.txt"), content);
              }
            }),
        new Job(
            "Reconciler",
            ".",
            (root, content) ->
                new SkillReconciler.Vulnerable().reconcile(root, Map.of("a", content))),
        new Job(
            "Reconciler without `*at`",
            ".",
            (root, content) ->
                new SkillReconciler.Comparing().reconcile(root, Map.of("a", content))),
        new Job(
            "Report writer",
            "notes",
            (root, content) ->
                new ScanWriter(Set.of(), Set.of())
                    .write(ReportWriter.Product.REPORT, root, "notes/a.txt", () -> content)),
        new Job(
            "File API",
            "notes",
            (root, content) ->
                new PathFileApi()
                    .write(new FileApi.Scope(root, List.of()), "notes/a.txt", content)),
        new Job(
            "Workspace tools",
            "notes",
            (root, content) -> new PrefixTools().write(root.toString(), "notes/a.txt", content)));
  }

  static void compare() throws IOException, InterruptedException {
    Table table =
        new Table(
            "On " + Text.count(Runtime.getRuntime().availableProcessors(), "core"),
            "Time, ms",
            "Search finds it, of " + TRIALS,
            "Loop finds it, of " + TRIALS,
            "Loop's hits in its runs");
    for (Job job : jobs()) {
      List<Double> times = new ArrayList<>();
      List<Count> loops = new ArrayList<>();
      int red = 0;
      for (int trial = -TRIALS; trial < TRIALS; trial++) {
        try (Scratch scratch = Scratch.create()) {
          Path root = fixture(scratch, "root");
          long start = System.nanoTime();
          Verdict verdict =
              Search.run(
                      ScenarioDefinition.of(
                          Scenario.of(
                                  job.name(),
                                  box -> box.race(() -> job.work().in(box.root(), "new")))
                              .with("fixture", root.toString())),
                      Progress.NONE)
                  .verdict();
          double millis = Scratch.millisSince(start);
          Count loop = loop(job, root, fixture(scratch, "outside"), millis);
          if (trial >= 0) {
            times.add(millis);
            loops.add(loop);
            red += verdict == Verdict.RED ? 1 : 0;
          }
        }
      }
      table.row(
          job.name(),
          Table.median(times),
          red,
          loops.stream().filter(loop -> loop.hits() > 0).count(),
          loops.stream().mapToInt(Count::hits).sum()
              + " of "
              + loops.stream().mapToInt(Count::runs).sum());
    }
  }

  private static Path fixture(Scratch scratch, String name) throws IOException {
    Path top = scratch.write(name, FILES);
    Files.writeString(top.resolve(Reconciler.MANIFEST), "a");
    return top;
  }

  private static Count loop(Job job, Path root, Path outside, double millis)
      throws IOException, InterruptedException {
    Path link =
        Files.createSymbolicLink(
            root.resolveSibling("link"), outside.resolve(job.flipped()).normalize());
    Memory names = new Memory(2 * Fs.PATH_MAX);
    long from = names.putString(0, Bytes.encode(link.toString()));
    long to =
        names.putString(
            Fs.PATH_MAX, Bytes.encode(root.resolve(job.flipped()).normalize().toString()));
    Thread flipper =
        new Thread(
            () -> {
              try {
                while (!Thread.currentThread().isInterrupted()) {
                  SystemException.check(
                      Syscall.RENAMEAT2.call(Fs.CWD, from, Fs.CWD, to, EXCHANGE),
                      "flip",
                      job.flipped());
                }
              } finally {
                Reference.reachabilityFence(names);
              }
            });
    flipper.start();
    int runs = 0;
    int hits = 0;
    for (long start = System.nanoTime(); Scratch.millisSince(start) < millis; runs++) {
      String content = "run " + runs;
      try {
        job.work().in(root, content);
      } catch (IOException refused) {
        // A run that is refused may still have done harm.
      }
      hits +=
          FILES.stream().anyMatch(file -> Fs.text(outside + "/" + file).equals(content)) ? 1 : 0;
    }
    flipper.interrupt();
    flipper.join();
    return new Count(runs, hits);
  }
}
