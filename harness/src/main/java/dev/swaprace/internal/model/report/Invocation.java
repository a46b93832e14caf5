package dev.swaprace.internal.model.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Say when, on which code and by which command a report's scenarios ran.
 *
 * @param date when it started, in UTC, as ISO 8601 has it
 * @param checkout the git checkout that it ran in, if any
 */
public record Invocation(String date, List<String> command, @Nullable Checkout checkout) {
  /** Say whether the files that git tracks were as the commit has them. */
  public enum State {
    CLEAN,
    MODIFIED,
    UNKNOWN
  }

  /**
   * Describe a checkout.
   *
   * @param commit empty if it has none yet, or that could not be read
   */
  public record Checkout(String directory, String commit, State state) {}

  /** Give the commit, or nothing. */
  public String commit() {
    return checkout == null ? "" : checkout.commit();
  }
}
