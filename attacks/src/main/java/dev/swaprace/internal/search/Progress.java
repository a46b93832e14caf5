package dev.swaprace.internal.search;

import dev.swaprace.internal.intercept.process.OwnInput;

/** Follow a search as it goes. */
public interface Progress {
  Progress NONE = (done, planned, errors) -> true;

  /**
   * Learn how far it is, and return false to end it. The plan grows as it goes, and is 0 when it
   * has no end.
   */
  boolean update(int done, int planned, int errors);

  /** Say what stands on the caller's standard input, which a user may have meant for the target. */
  default OwnInput input() {
    return OwnInput.NONE;
  }
}
