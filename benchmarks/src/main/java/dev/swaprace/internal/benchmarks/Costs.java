package dev.swaprace.internal.benchmarks;

import dev.swaprace.Command;
import dev.swaprace.Scenario;
import dev.swaprace.internal.catalogue.ViewJobs;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Verdict;
import dev.swaprace.safedir.SafeDir;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Measure one schedule against a bare run, and one intercepted call against strace. */
final class Costs {
  static final List<String> TREE = List.of("tree/a", "tree/b", "tree/sub/c");
  private static final int ROUNDS = 31;
  private static final int FIRST_WAVE = 4;
  private static final int BARE_RUNS = 100;
  private static final int CALLS = 20_000;

  private interface Bare {
    void run(Path root) throws IOException;
  }

  private Costs() {}

  static void ofASchedule() throws IOException {
    Table table =
        new Table("Target", "Bare run, ms", "Schedule, ms", "Ratio", "With a decoy alone");
    try (Scratch scratch = Scratch.create()) {
      Bare walk = root -> ViewJobs.walkAndDelete(root.resolve("tree"));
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
    List<Double> decoy = new ArrayList<>();
    List<Double> raced = new ArrayList<>();
    for (int round = -ROUNDS; round < ROUNDS; round++) {
      double each = millisOfASchedule(definition);
      long start = System.nanoTime();
      for (int run = 0; run < BARE_RUNS; run++) {
        Path root = scratch.write("root", TREE);
        target.run(root);
        Trees.remove(root.toString());
      }
      double plain = Scratch.millisSince(start) / BARE_RUNS;
      start = System.nanoTime();
      try (Inotify inotify = new Inotify()) {
        for (int run = 0; run < BARE_RUNS; run++) {
          keepADecoy(scratch, inotify);
        }
      }
      if (round >= 0) {
        raced.add(each);
        bare.add(plain);
        decoy.add(Scratch.millisSince(start) / BARE_RUNS);
      }
    }
    table.row(
        name,
        Table.median(bare),
        Table.median(raced),
        Table.median(raced) / Table.median(bare),
        1 + Table.median(decoy) / Table.median(bare));
  }

  /**
   * Do the least that a swap of the tree needs beside the run: copy, watch, compare and delete its
   * decoy.
   */
  private static void keepADecoy(Scratch scratch, Inotify inotify) throws IOException {
    String top = Paths.parent(scratch.write("outside/root", TREE).toString());
    Trees.survey(top, CALLS)
        .forEach(
            (name, stat) -> {
              if (stat.isDirectory()) {
                inotify.watch(Paths.join(top, name), Inotify.EVENTS);
              }
            });
    Inotify.Events unusedEvents = inotify.take();
    Map<String, Stat> unused = Trees.survey(top, CALLS);
    Trees.remove(top);
  }

  /**
   * Time a search from the end of its first wave of schedules to the end of its last, which leaves
   * out what it does once.
   */
  static double millisOfASchedule(ScenarioDefinition definition) {
    List<Long> ends = new ArrayList<>();
    int schedules =
        Search.run(definition, (done, planned, errors) -> ends.add(System.nanoTime())).schedules();
    return (ends.get(schedules - 1) - ends.get(FIRST_WAVE - 1)) / 1e6 / (schedules - FIRST_WAVE);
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
