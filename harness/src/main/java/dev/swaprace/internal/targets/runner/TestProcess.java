package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.system.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Say how the process that ran some tests was started, so that it can be started again.
 *
 * @param runner the name of its {@link Adapter}
 * @param command for a JVM, its program and flags alone
 * @param classPath a JVM's, with its module path
 * @param properties a JVM's system properties, as its first test found them
 * @param parameters what a JVM's test framework was given: the configuration parameters of the
 *     JUnit Platform, or those of a testng.xml
 */
public record TestProcess(
    String runner,
    List<String> command,
    List<String> classPath,
    String directory,
    Map<String, String> environment,
    Map<String, String> properties,
    Map<String, String> parameters) {
  /** Describe a process whose runner is not known. */
  public static TestProcess of(
      List<String> command, String directory, Map<String, String> environment) {
    return new TestProcess(
        Adapters.ANY.name(), command, List.of(), directory, environment, Map.of(), Map.of());
  }

  public Adapter adapter() {
    return Adapters.named(runner).orElseThrow();
  }

  public TestProcess runBy(Adapter adapter) {
    return new TestProcess(
        adapter.name(), command, classPath, directory, environment, properties, parameters);
  }

  public TestProcess startedBy(List<String> other) {
    return new TestProcess(
        runner, other, classPath, directory, environment, properties, parameters);
  }

  public TestProcess withParameters(Map<String, String> others) {
    return new TestProcess(runner, command, classPath, directory, environment, properties, others);
  }

  /** Give what is the same for processes that can run each other's tests. */
  public String identity() {
    if (classPath.isEmpty()) {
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
