package dev.swaprace.internal.driver;

import dev.swaprace.internal.intercept.process.OwnInput;
import dev.swaprace.internal.model.report.Finding;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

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

  /** Learn of the first finding of a failing cause, as soon as a replay has confirmed it. */
  default void confirmed(Finding finding) {}

  /** Say whether it wants to learn of those, which costs a replay for each. */
  default boolean wantsFindings() {
    return false;
  }

  /**
   * Say how far a suite is.
   *
   * @param tried the lines that have had their first swap
   * @param done those that have had a whole search
   * @param share how much of the work is done, from 0 to 1
   */
  record Lines(int tried, int done, int all, double share) {}

  /** Learn that, and about how long the rest takes if enough is done to tell. */
  default void lines(Lines lines, @Nullable Duration left) {}

  /** Say whether a finding is accepted, and so no reason to stop early. */
  default boolean accepts(Finding finding) {
    return false;
  }

  /** Say what stands on the caller's standard input, which a user may have meant for the target. */
  default OwnInput input() {
    return OwnInput.NONE;
  }
}
