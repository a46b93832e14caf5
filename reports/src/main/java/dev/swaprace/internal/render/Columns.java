package dev.swaprace.internal.render;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Line up rows of plain text. */
final class Columns {
  private Columns() {}

  /** Pad each cell to its column's width. The cells must be printable already. */
  static List<String> align(List<List<String>> rows) {
    Map<Integer, Integer> widths = new HashMap<>();
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths.merge(i, row.get(i).length(), Math::max);
      }
    }
    List<String> lines = new ArrayList<>();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size(); i++) {
        int width = widths.getOrDefault(i, 0);
        line.append(row.get(i))
            .append(" ".repeat(width == 0 ? 0 : width + 2 - row.get(i).length()));
      }
      lines.add(line.toString().stripTrailing());
    }
    return lines;
  }
}
