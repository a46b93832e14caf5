package dev.swaprace.internal.search;

import dev.swaprace.internal.intercept.process.OwnInput;
import dev.swaprace.internal.model.report.Finding;
import java.time.Duration;

/** Follow a search as it goes. */
public interface Progress {
  Progress NONE = (done, planned, errors) -> true;

  /**
   * Learn how far it is, and return false to end it. The plan grows as it goes, and is 0 when it
   * has no end.
   */
  boolean update(int done, int planned, int errors);

  /**
   * Learn how long the search will take, in words and at the least, once the clean runs are made.
   */
  default void estimate(String words, Duration least) {}

  /** Say whether a finding is accepted, and so no reason to stop early. */
  default boolean accepts(Finding finding) {
    return false;
  }

  /** Say what stands on the caller's standard input, which a user may have meant for the target. */
  default OwnInput input() {
    return OwnInput.NONE;
  }
}
