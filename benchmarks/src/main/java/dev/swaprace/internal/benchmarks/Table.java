package dev.swaprace.internal.benchmarks;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Locale;

/** Print a Markdown table row by row. */
@SuppressWarnings("SystemOut")
final class Table {
  Table(String... heads) {
    System.out.println();
    row((Object[]) heads);
    row(Collections.nCopies(heads.length, "---").toArray());
  }

  void row(Object... cells) {
    System.out.println(
        Arrays.stream(cells)
            .map(
                cell ->
                    cell instanceof Double number
                        ? String.format(Locale.ROOT, "%.2f", number)
                        : cell.toString())
            .collect(joining(" | ", "| ", " |")));
  }

  static double median(Collection<Double> values) {
    return values.stream().sorted().skip(values.size() / 2).findFirst().orElseThrow();
  }
}
