package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.system.text.Paths;

/**
 * Name one existing test.
 *
 * @param id what selects it in its framework
 * @param name what its author calls it
 * @param file its source file; empty on the JVM, and where it is not known
 */
public record TestCase(String id, String name, String file, TestProcess process) {
  /** Say how one run of it ended. */
  public enum Outcome {
    PASSED,
    FAILED,
    SKIPPED
  }

  /** Give the name of its source file, less the extension. */
  public String source() {
    return file.isEmpty()
        ? name.replaceFirst("(?s)[$#].*", "").replaceFirst(".*\\.", "")
        : Paths.leaf(file).replaceFirst("\\.\\w+$", "");
  }

  /** Give what is the same for tests that one living runner can run. */
  public String runner() {
    return process.identity() + (process.adapter().loadsEveryFile() ? "" : file);
  }
}
