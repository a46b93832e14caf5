package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.system.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Say how the process that ran some tests was started, so that it can be started again.
 *
 * @param command for a JVM, its program and flags alone
 * @param classPath a JVM's, with its module path
 * @param properties a JVM's system properties, as its first test found them
 * @param parameters what a JVM's test framework was given: the configuration parameters of the
 *     JUnit Platform, or those of a testng.xml
 */
public record TestProcess(
    Runner runner,
    List<String> command,
    List<String> classPath,
    String directory,
    Map<String, String> environment,
    Map<String, String> properties,
    Map<String, String> parameters) {
  /** Name the ways to run one test again. */
  public enum Runner {
    JVM,
    PYTEST,
    NODE
  }

  public TestProcess withParameters(Map<String, String> others) {
    return new TestProcess(runner, command, classPath, directory, environment, properties, others);
  }

  /** Give what is the same for processes that can run each other's tests. */
  String identity() {
    if (runner != Runner.JVM) {
      return Text.digest(16, directory, String.join("\0", command));
    }
    // One build may run a class path in several ways.
    int settings = command.hashCode();
    for (Map<String, String> each : List.of(environment, properties, parameters)) {
      settings = Objects.hash(settings, each.keySet(), List.copyOf(each.values()));
    }
    return Text.digest(16, directory, String.join("\0", classPath), Integer.toString(settings));
  }
}
