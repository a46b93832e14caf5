package dev.swaprace.internal.cli;

import dev.swaprace.model.Verdict;

/** Name the exit codes, which are a contract. */
final class Exit {
  static final int GREEN = 0;
  static final int RED = 1;
  static final int USAGE = 2;
  static final int INCONCLUSIVE = 3;

  private Exit() {}

  static int of(Verdict verdict) {
    return switch (verdict) {
      case GREEN -> GREEN;
      case RED -> RED;
      case INCONCLUSIVE -> INCONCLUSIVE;
    };
  }
}
