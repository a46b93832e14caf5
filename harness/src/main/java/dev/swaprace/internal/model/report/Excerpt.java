package dev.swaprace.internal.model.report;

import java.util.List;

/**
 * Hold some lines of a source file, as they were when a finding was made.
 *
 * @param file relative to the checkout, if it lies there
 * @param first the number of the first line
 */
public record Excerpt(String file, int first, List<String> lines, List<Mark> marks) {
  /** Say what a line is to the finding. */
  public record Mark(int line, Example.Part part) {}
}
