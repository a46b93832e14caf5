package dev.swaprace.internal.run;

import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.system.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * Record how a target ended.
 *
 * @param detail the ending in words, as in "exited with 1"
 * @param output what it printed, up to a limit
 */
public record Ending(
    Status status, int exitCode, @Nullable Throwable thrown, String detail, String output) {
  /** Sort the endings. */
  public enum Status {
    SUCCEEDED,
    FAILED,
    TIMED_OUT
  }

  public static Ending exited(int code, int expected, String output) {
    return new Ending(
        code == expected ? Status.SUCCEEDED : Status.FAILED,
        code,
        null,
        "exited with " + code,
        output);
  }

  public static Ending timedOut(String detail, String output) {
    return new Ending(Status.TIMED_OUT, -1, null, detail, output);
  }

  public boolean succeeded() {
    return status == Status.SUCCEEDED;
  }

  /** Give this ending to a target that succeeded, but whose scenario then threw. */
  Ending failingItsAssertion(Throwable assertion) {
    return new Ending(
        Status.FAILED,
        exitCode,
        assertion,
        "failed its own assertion (" + Text.summary(assertion) + ")",
        output);
  }

  /** Make it fit to be kept: only a clean run's words are ever shown. */
  Ending toKeep(Layout layout, boolean clean) {
    return new Ending(
        status,
        exitCode,
        thrown,
        clean ? layout.scrub(detail) : detail,
        clean ? layout.scrub(output) : "");
  }
}
