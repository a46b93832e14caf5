package dev.swaprace.internal.benchmarks;

import dev.swaprace.Command;
import dev.swaprace.Scenario;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.search.Progress;
import dev.swaprace.internal.search.ScenarioDefinition;
import dev.swaprace.internal.search.Search;
import dev.swaprace.model.Verdict;
import dev.swaprace.safedir.SafeDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Measure one schedule against a bare run, and one intercepted call against strace. */
final class Costs {
  static final List<String> TREE = List.of("tree/a", "tree/b", "tree/sub/c");
  private static final int ROUNDS = 31;
  private static final int FIRST_WAVE = 4;
  private static final int CALLS = 20_000;

  private interface Bare {
    void run(Path root) throws IOException;
  }

  private Costs() {}

  static void walkAndDelete(Path tree) throws IOException {
    try (Stream<Path> all = Files.walk(tree)) {
      for (Path path : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  static void ofASchedule() throws IOException {
    Table table = new Table("Target", "Bare run, ms", "Schedule, ms", "Ratio");
    try (Scratch scratch = Scratch.create()) {
      Bare walk = root -> walkAndDelete(root.resolve("tree"));
      Bare safe =
          root -> {
            try (SafeDir held = SafeDir.open(root)) {
              held.removeTree("tree");
            }
          };
      compare(
          table,
          scratch,
          "`Files.walk` and delete, in-process",
          walk,
          box -> box.race(() -> walk.run(box.root())));
      compare(
          table,
          scratch,
          "`SafeDir.removeTree`, in-process",
          safe,
          box -> box.race(() -> safe.run(box.root())));
      compare(
          table,
          scratch,
          "`rm -rf`",
          root -> scratch.time(0, "rm", "-rf", root + "/tree"),
          box -> box.race(Command.of("rm", "-rf", "{root}/tree")));
    }
  }

  private static void compare(
      Table table, Scratch scratch, String name, Bare target, Scenario.Body race)
      throws IOException {
    ScenarioDefinition definition =
        ScenarioDefinition.of(
            Scenario.of(name, race).with("fixture", scratch.write("fixture", TREE).toString()));
    List<Double> bare = new ArrayList<>();
    List<Double> raced = new ArrayList<>();
    for (int round = -ROUNDS; round < ROUNDS; round++) {
      // From the end of the first wave of schedules to the end of the last, which leaves out what a
      // search does once.
      List<Long> ends = new ArrayList<>();
      int schedules =
          Search.run(definition, (done, planned, errors) -> ends.add(System.nanoTime()))
              .schedules();
      double each =
          (ends.get(schedules - 1) - ends.get(FIRST_WAVE - 1)) / 1e6 / (schedules - FIRST_WAVE);
      long start = System.nanoTime();
      for (int run = 0; run < schedules; run++) {
        Path root = scratch.write("root", TREE);
        target.run(root);
        Trees.remove(root.toString());
      }
      if (round >= 0) {
        raced.add(each);
        bare.add(Scratch.millisSince(start) / schedules);
      }
    }
    table.row(
        name, Table.median(bare), Table.median(raced), Table.median(raced) / Table.median(bare));
  }

  static void ofACall() throws IOException {
    Table table = new Table("A `stat` of", "Swaprace adds, µs", "strace adds, µs", "Ratio");
    try (Scratch scratch = Scratch.create()) {
      Path root = scratch.write("root", TREE);
      call(table, scratch, root, "a file in the root", "{root}/tree/a");
      call(table, scratch, root, "a file elsewhere", root + "/tree/a");
    }
  }

  private static void call(Table table, Scratch scratch, Path root, String name, String file) {
    String loop =
        "test -e \"$1\"; i=0; while [ $i -lt " + CALLS + " ]; do i=$((i+1)); test -e \"$0\"; done";
    String real = file.replace("{root}", root.toString());
    List<Double> bare = new ArrayList<>();
    List<Double> traced = new ArrayList<>();
    List<Double> raced = new ArrayList<>();
    Scenario timed =
        Scenario.of(
            name,
            box -> {
              long start = System.nanoTime();
              box.race(Command.of("sh", "-c", loop, file, "{root}"));
              raced.add(Scratch.millisSince(start));
            });
    for (int round = 0; round < ROUNDS; round++) {
      bare.add(scratch.time(0, "sh", "-c", loop, real, "/"));
      traced.add(
          scratch.time(
              0,
              "strace",
              "-f",
              "--seccomp-bpf",
              "-e",
              "trace=%file",
              "-o",
              "/dev/null",
              "sh",
              "-c",
              loop,
              real,
              "/"));
      // No move of this kind fits, so only the clean runs are made, with every call recorded.
      ScenarioReport report =
          Search.run(
              ScenarioDefinition.of(
                  timed
                      .with("fixture", root.toString())
                      .with("moves", "move-out")
                      .with("strict-root", "true")),
              Progress.NONE);
      if (report.verdict() != Verdict.GREEN) {
        throw new IllegalStateException(report.reasons().toString());
      }
    }
    double ours = (Table.median(raced) - Table.median(bare)) * 1000 / CALLS;
    double theirs = (Table.median(traced) - Table.median(bare)) * 1000 / CALLS;
    table.row(name, ours, theirs, ours / theirs);
  }
}
