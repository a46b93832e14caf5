package dev.swaprace.internal.run;

import dev.swaprace.internal.model.options.Options;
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
    /** A test's own code has thrown in the midst of production code, which has refused nothing. */
    STOPPED_BY_TEST,
    TIMED_OUT
  }

  /** From 126 up, a code says that a program could not start, or was killed. That is no refusal. */
  public static Ending exited(int code, int expected, String output) {
    boolean asExpected =
        expected == Options.ANY_EXIT ? code < 126 || code == 255 : code == expected;
    return new Ending(
        asExpected ? Status.SUCCEEDED : Status.FAILED, code, null, "exited with " + code, output);
  }

  public static Ending threw(
      @Nullable Throwable thrown, String summary, boolean expected, String output) {
    return new Ending(
        expected ? Status.SUCCEEDED : Status.FAILED, 1, thrown, "threw " + summary, output);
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
