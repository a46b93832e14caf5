package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.system.text.Text;
import java.util.List;
import java.util.Map;

/**
 * Say how the process that ran some tests was started, so that it can be started again.
 *
 * @param command for a JVM, its program and flags alone
 * @param classPath a JVM's, with its module path
 */
public record TestProcess(
    Runner runner,
    List<String> command,
    List<String> classPath,
    String directory,
    Map<String, String> environment) {
  /** Name the ways to run one test again. */
  public enum Runner {
    JVM,
    PYTEST,
    NODE
  }

  /** Give what is the same for processes that can run each other's tests. */
  String identity() {
    return Text.digest(
        16, directory, String.join("\0", runner == Runner.JVM ? classPath : command));
  }
}
