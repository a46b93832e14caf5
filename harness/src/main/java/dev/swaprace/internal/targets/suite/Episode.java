package dev.swaprace.internal.targets.suite;

/**
 * Name an episode: the calls that production code makes for one line of a test, up to the test's
 * next call of its own.
 *
 * @param line that of the test; empty if production code started on a thread of its own
 * @param occurrence which episode of that line it is in the test's run, from 1
 */
public record Episode(String line, int occurrence) {
  /** Give the name of that line's source file, less the extension. */
  public String source() {
    return line.replaceFirst("\\.\\w+:\\d+$", "");
  }

  private static final int APART = 1_000_000;

  /** Number one that ran between tests apart from its test's own, where no line tells the two. */
  Episode apart() {
    return new Episode(line, APART + occurrence);
  }

  /** Give it the number that a run of its test would. */
  public Episode inItsTurn() {
    return new Episode(line, occurrence % APART);
  }
}
