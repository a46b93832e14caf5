package dev.swaprace.internal.targets.suite;

/**
 * Name one existing test.
 *
 * @param id what selects it in its framework
 * @param name what its author calls it
 * @param file its source file, in Python and Node
 */
public record TestCase(String id, String name, String file, TestProcess process) {
  /** Say how one run of it ended. */
  public enum Outcome {
    PASSED,
    FAILED,
    SKIPPED
  }

  /** Give what is the same for tests that one living runner can run. */
  public String runner() {
    return process.identity() + file;
  }
}
