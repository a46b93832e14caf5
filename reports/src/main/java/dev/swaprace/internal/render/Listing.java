package dev.swaprace.internal.render;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.report.Excerpt;
import dev.swaprace.internal.system.text.Words;
import java.util.ArrayList;
import java.util.List;

/** Lay out an excerpt line by line, without the indent that all its lines share. */
final class Listing {
  /**
   * Hold one line.
   *
   * @param parts what it is to the finding, as in "check"; or empty
   */
  record Line(int number, String parts, String text) {}

  private Listing() {}

  static List<Line> of(Excerpt excerpt) {
    List<String> texts = excerpt.lines().stream().map(line -> line.replace("\t", "    ")).toList();
    int indent =
        texts.stream()
            .filter(text -> !text.isBlank())
            .mapToInt(text -> text.length() - text.stripLeading().length())
            .min()
            .orElse(0);
    List<Line> lines = new ArrayList<>();
    for (String text : texts) {
      int number = excerpt.first() + lines.size();
      String parts =
          excerpt.marks().stream()
              .filter(mark -> mark.line() == number)
              .map(mark -> Words.of(mark.part()))
              .distinct()
              .collect(joining(" "));
      lines.add(new Line(number, parts, text.isBlank() ? "" : text.substring(indent)));
    }
    return lines;
  }
}
