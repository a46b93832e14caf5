package dev.swaprace.internal.targets.runner;

import java.util.BitSet;
import java.util.function.IntPredicate;

/** Collect the lines that some stretches of a text lie on. */
final class Lines implements IntPredicate {
  private final String text;
  private final BitSet lines = new BitSet();

  Lines(String text) {
    this.text = text;
  }

  /** Add the stretch from one offset up to another. */
  Lines add(int start, int end) {
    lines.set(lineAt(start), lineAt(end - 1) + 1);
    return this;
  }

  private int lineAt(int offset) {
    return 1 + (int) text.chars().limit(offset).filter(letter -> letter == '\n').count();
  }

  @Override
  public boolean test(int line) {
    return lines.get(line);
  }
}
