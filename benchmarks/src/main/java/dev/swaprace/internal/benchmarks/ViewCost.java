package dev.swaprace.internal.benchmarks;

import dev.swaprace.safedir.SafeDir;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Time the same calls of {@link Files} on a plain path and on {@link SafeDir#asPath}. */
final class ViewCost {
  private static final int FILES = 10_000;
  private static final int DIRECTORIES = 100;
  private static final int ROUNDS = 15;
  private static final int WARM_UP = 3;
  private static final String OPENAT2 = "swaprace.safedir.openat2";
  private static final List<String> PHASES = List.of("Create", "Read", "Walk", "Delete", "All");

  private ViewCost() {}

  static void compare() throws IOException {
    List<double[]> plain = new ArrayList<>();
    List<double[]> view = new ArrayList<>();
    List<double[]> walk = new ArrayList<>();
    try (Scratch scratch = Scratch.create()) {
      Path root = scratch.write("root", List.of("keep"));
      for (int round = 0; round < WARM_UP + ROUNDS; round++) {
        plain.add(time(root));
        for (boolean openat2 : List.of(true, false)) {
          System.setProperty(OPENAT2, "" + openat2);
          try (SafeDir safe = SafeDir.open(root)) {
            (openat2 ? view : walk).add(time(safe.asPath()));
          }
        }
      }
    } finally {
      System.clearProperty(OPENAT2);
    }
    Table table =
        new Table("10,000 files", "Plain, ms", "View, ms", "Ratio", "Ratio without `openat2`");
    for (int phase = 0; phase < PHASES.size(); phase++) {
      double base = median(plain, phase);
      table.row(
          PHASES.get(phase),
          base,
          median(view, phase),
          median(view, phase) / base,
          median(walk, phase) / base);
    }
  }

  private static double median(List<double[]> rounds, int phase) {
    return Table.median(rounds.stream().skip(WARM_UP).map(round -> round[phase]).toList());
  }

  private static Path file(Path tree, int number) {
    return tree.resolve("d" + number % DIRECTORIES).resolve("f" + number);
  }

  private static double[] time(Path root) throws IOException {
    Path tree = root.resolve("tree");
    byte[] content = new byte[1024];
    long start = System.nanoTime();
    for (int i = 0; i < FILES; i++) {
      if (i < DIRECTORIES) {
        Files.createDirectories(tree.resolve("d" + i));
      }
      Files.write(file(tree, i), content);
    }
    double created = Scratch.millisSince(start);
    long bytes = 0;
    for (int i = 0; i < FILES; i++) {
      bytes += Files.readAllBytes(file(tree, i)).length;
    }
    double read = Scratch.millisSince(start);
    List<Path> found;
    try (Stream<Path> all = Files.walk(tree)) {
      found = all.toList();
    }
    double walked = Scratch.millisSince(start);
    for (int i = found.size() - 1; i >= 0; i--) {
      Files.delete(found.get(i));
    }
    double all = Scratch.millisSince(start);
    if (bytes != (long) FILES * content.length || found.size() != FILES + DIRECTORIES + 1) {
      throw new IllegalStateException("Files were lost in " + tree);
    }
    return new double[] {created, read - created, walked - read, all - walked, all};
  }
}
