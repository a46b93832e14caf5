package dev.swaprace.internal.benchmarks;

import dev.swaprace.Scenario;
import dev.swaprace.internal.catalogue.ViewJobs;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.text.Words;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Search trees of a real size, with the default options. */
final class RealSizes {
  private RealSizes() {}

  private static List<String> tree(String top, int directories, int files) {
    return IntStream.range(0, directories * files)
        .mapToObj(i -> top + "/d" + i / files + "/f" + i % files)
        .toList();
  }

  static void trees() throws IOException {
    Table table =
        new Table(
            "Target",
            "Calls",
            "Schedules",
            "Represented",
            "Verdict",
            "Time, s",
            "Against the default budget");
    try (Scratch scratch = Scratch.create()) {
      scratch.write("30", tree("tree", 10, 3));
      scratch.write("1000", tree("tree", 100, 10));
      scratch.write("60", tree("tree", 10, 6));
      scratch.time(0, "tar", "cf", "60.tar", "-C", "60", "tree");
      search(
          table,
          scratch,
          "`rm -rf`, 30 files",
          "--fixture",
          "30",
          "--",
          "rm",
          "-rf",
          "{root}/tree");
      search(
          table,
          scratch,
          "`rm -rf`, 1,000 files",
          "--fixture",
          "1000",
          "--",
          "rm",
          "-rf",
          "{root}/tree");
      search(
          table,
          scratch,
          "tarfile, 60 files",
          "--",
          "/usr/bin/python3",
          "-c",
          "import sys, tarfile; tarfile.open(sys.argv[1]).extractall(sys.argv[2])",
          "{here}/60.tar",
          "{root}");
      for (String copy : List.of("copySync", "copy")) {
        search(
            table,
            scratch,
            "fs-extra's `" + copy + "`, 60 files",
            "--fixture",
            "60",
            "--",
            "node",
            "-e",
            "require(process.argv[1])." + copy + "(process.argv[2], process.argv[3])",
            System.getProperty("packages") + "/fs-extra",
            "{root}/tree",
            "{root}/copy");
      }
    }
  }

  private static void search(Table table, Scratch scratch, String name, String... rest) {
    long start = System.nanoTime();
    scratch.run(
        Stream.concat(
                Stream.of(WholeCommands.SWAPRACE, "check", "--budget", "30m"), Stream.of(rest))
            .toArray(String[]::new));
    double seconds = Scratch.millisSince(start) / 1000;
    ScenarioReport report =
        ReportJson.read(scratch.path().resolve("swaprace-report/report.json")).scenarios().get(0);
    table.row(
        name,
        report.calls(),
        report.schedules(),
        report.coverage().represented(),
        Words.of(report.verdict()),
        seconds,
        seconds / Options.none().budget().toSeconds());
  }

  /** Time a schedule beside parts of the fixture that the target leaves alone. */
  static void untouched() throws IOException {
    Table table =
        new Table("Untouched files", "Schedule, ms", "Writing and deleting them, ms", "Ratio");
    try (Scratch scratch = Scratch.create()) {
      for (int directories : List.of(10, 100)) {
        List<String> files =
            Stream.concat(Costs.TREE.stream(), tree("rest", directories, 50).stream()).toList();
        ScenarioDefinition definition =
            ScenarioDefinition.of(
                Scenario.of(
                        "walk",
                        box -> box.race(() -> ViewJobs.walkAndDelete(box.root().resolve("tree"))))
                    .with("strict-root", "true")
                    .with("fixture", scratch.write("fixture" + directories, files).toString()));
        List<Double> raced = new ArrayList<>();
        List<Double> bare = new ArrayList<>();
        for (int round = 0; round < 7; round++) {
          raced.add(Costs.millisOfASchedule(definition));
          long start = System.nanoTime();
          Trees.remove(scratch.write("root", files).toString());
          bare.add(Scratch.millisSince(start));
        }
        table.row(
            50 * directories,
            Table.median(raced),
            Table.median(bare),
            Table.median(raced) / Table.median(bare));
      }
    }
  }
}
