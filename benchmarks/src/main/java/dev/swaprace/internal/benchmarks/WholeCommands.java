package dev.swaprace.internal.benchmarks;

import dev.swaprace.internal.render.ReportJson;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Time the built command from its start to its exit. */
final class WholeCommands {
  static final String SWAPRACE = System.getProperty("swaprace", "swaprace");

  private WholeCommands() {}

  static void start() throws IOException {
    try (Scratch scratch = Scratch.create()) {
      scratch.write("fixture", List.of("tree/a", "tree/b", "tree/c"));
      List<Double> java = new ArrayList<>();
      List<Double> check = new ArrayList<>();
      List<Double> clean = new ArrayList<>();
      for (int round = 0; round < 21; round++) {
        // No move of this kind fits, so only the clean runs are made.
        clean.add(
            scratch.time(
                0,
                SWAPRACE,
                "check",
                "--moves",
                "move-out",
                "--fixture",
                "fixture",
                "--",
                "rm",
                "-rf",
                "{root}/tree"));
        java.add(scratch.time(0, System.getProperty("java.home") + "/bin/java", "-version"));
        check.add(
            scratch.time(
                0, SWAPRACE, "check", "--fixture", "fixture", "--", "rm", "-rf", "{root}/tree"));
      }
      new Table("`java -version`, ms", "`swaprace check`, ms", "Ratio", "With no schedule")
          .row(
              Table.median(java),
              Table.median(check),
              Table.median(check) / Table.median(java),
              Table.median(clean) / Table.median(java));
    }
  }

  static void jobs() throws IOException {
    Table table = new Table("Command", "1 job, s", "2 jobs, s", "Speed-up", "Same findings");
    try (Scratch scratch = Scratch.create()) {
      scratch.write("small", Costs.TREE);
      scratch.write("large", IntStream.range(0, 12).mapToObj(i -> "tree/" + i + "/f").toList());
      jobs(
          table,
          scratch,
          "Node, `fs.rmSync`",
          1,
          "--fixture",
          "small",
          "--",
          "node",
          "-e",
          "fs.rmSync(process.argv[1], {recursive: true})",
          "{root}/tree");
      jobs(table, scratch, "`rm -rf`", 0, "--fixture", "large", "--", "rm", "-rf", "{root}/tree");
    }
  }

  /** Time whole searches with stacks and without. */
  static void stacks() throws IOException {
    Table table = new Table("Target", "Without stacks, s", "With, s", "Ratio");
    try (Scratch scratch = Scratch.create()) {
      scratch.write("fixture", IntStream.range(0, 4).mapToObj(i -> "tree/" + i + "/f").toList());
      Files.writeString(
          scratch.path().resolve("walk.c"),
          """
          #include <stdio.h>
          #include <ftw.h>
          static int drop(const char *path, const struct stat *s, int kind, struct FTW *f) { return remove(path); }
          int main(int count, char **words) { return nftw(words[1], drop, 8, FTW_DEPTH | FTW_PHYS); }
          """);
      Files.writeString(
          scratch.path().resolve("Walk.java"),
          """
          public class Walk {
            public static void main(String[] words) { drop(new java.io.File(words[0])); }
            static void drop(java.io.File file) {
              if (file.isDirectory()) for (java.io.File child : file.listFiles()) drop(child);
              file.delete();
            }
          }
          """);
      scratch.time(0, "gcc", "-g", "-D_GNU_SOURCE", "-o", "walk", "walk.c");
      scratch.time(0, "javac", "Walk.java");
      stacks(table, scratch, "`rm -rf`, stripped", 0, "rm", "-rf");
      stacks(table, scratch, "C, `nftw`, at `-O0`", 1, "./walk");
      stacks(
          table,
          scratch,
          "bash and `rm`",
          1,
          "bash",
          "-c",
          "for d in $0/*; do rm $d/f; rmdir $d; done");
      stacks(
          table,
          scratch,
          "Python, `rmtree`",
          0,
          "/usr/bin/python3",
          "-c",
          "import shutil, sys; shutil.rmtree(sys.argv[1])");
      stacks(
          table,
          scratch,
          "Node, `rmSync`",
          1,
          "node",
          "-e",
          "fs.rmSync(process.argv[1], {recursive: true})");
      stacks(
          table,
          scratch,
          "Node, `promises.rm`",
          1,
          "node",
          "-e",
          "fs.promises.rm(process.argv[1], {recursive: true})");
      stacks(table, scratch, "A JVM", 1, "java", "-cp", "{here}", "Walk");
    }
  }

  private static void stacks(
      Table table, Scratch scratch, String name, int exit, String... command) {
    List<Double> without = new ArrayList<>();
    List<Double> with = new ArrayList<>();
    for (int round = 0; round < 6; round++) {
      String[] check = {
        SWAPRACE,
        "check",
        "--budget",
        "10m",
        "--depth",
        "1",
        "--fixture",
        "fixture",
        "--no-stacks=" + (round % 2 == 0),
        "--"
      };
      (round % 2 == 0 ? without : with)
          .add(
              scratch.time(
                      exit,
                      Stream.of(check, command, new String[] {"{root}/tree"})
                          .flatMap(Stream::of)
                          .toArray(String[]::new))
                  / 1000);
    }
    table.row(
        name,
        Table.median(without),
        Table.median(with),
        Table.median(with) / Table.median(without));
  }

  private static void jobs(Table table, Scratch scratch, String name, int exit, String... rest) {
    List<Double> one = new ArrayList<>();
    List<Double> two = new ArrayList<>();
    Set<List<String>> findings = new HashSet<>();
    for (int round = 0; round < 6; round++) {
      String[] check = {SWAPRACE, "check", "--budget", "10m", "--jobs", "" + (1 + round % 2)};
      (round % 2 == 0 ? one : two)
          .add(
              scratch.time(exit, Stream.of(check, rest).flatMap(Stream::of).toArray(String[]::new))
                  / 1000);
      findings.add(
          ReportJson.read(scratch.path().resolve("swaprace-report/report.json"))
              .scenarios()
              .get(0)
              .findings()
              .stream()
              .map(finding -> finding.id() + finding.count() + finding.example().schedule())
              .toList());
    }
    table.row(
        name,
        Table.median(one),
        Table.median(two),
        Table.median(one) / Table.median(two),
        findings.size() == 1 ? "yes" : "no");
  }
}
