package dev.swaprace.internal.targets.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.json.RecordBinder;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.Paths;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Put Swaprace's plug-ins into pytest and Node, and read what they say. */
public final class RunnerPlugins {
  /** The variable that names the one test to run. */
  public static final String ONLY = "SWAPRACE_TEST_ONLY";

  /** The variable that has pytest collect one file, and then run its tests on request. */
  static final String SERVE = "SWAPRACE_TEST_SERVE";

  /** The variable that is set under a command whose tests are followed. */
  static final String TESTING = "SWAPRACE_TEST";

  /** Name what a plug-in can say. */
  public enum Event {
    START,
    END,
    /** The garbage collector interrupts the line that the name gives, or with none is done. */
    COLLECT
  }

  /**
   * Hold what it says. The keys are those that the plug-ins write.
   *
   * @param process what starts that test's process again; only with the first test of a file
   */
  public record Said(
      Event event,
      String id,
      String name,
      String file,
      TestCase.Outcome outcome,
      String failure,
      List<TestProcess> process) {}

  private RunnerPlugins() {}

  static Optional<Said> read(String json) {
    try {
      return Optional.of(
          RecordBinder.bind(Said.class, Json.read(new ByteArrayInputStream(json.getBytes(UTF_8)))));
    } catch (IOException | IllegalArgumentException garbled) {
      return Optional.empty();
    }
  }

  /** Write the plug-ins to a directory, and give an environment in which they are loaded. */
  public static Map<String, String> loaded(Map<String, String> environment, String directory) {
    for (String name : List.of("swaprace_pytest.py", "swaprace-tests.cjs")) {
      try (InputStream in = requireNonNull(RunnerPlugins.class.getResourceAsStream(name))) {
        Pinned.writeFile(Paths.join(directory, name), in.readAllBytes(), 0644, 0, 0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return environment(environment, directory);
  }

  /** Give an environment that loads the plug-ins in a directory. */
  static Map<String, String> environment(Map<String, String> environment, String directory) {
    Map<String, String> changed =
        NodeStack.requiring(
            NodeStack.preloaded(environment, directory, true),
            Paths.join(directory, "swaprace-tests.cjs"));
    changed.merge(
        "PYTHONPATH", directory, (theirs, ours) -> theirs.isEmpty() ? ours : theirs + ":" + ours);
    changed.merge(
        "PYTEST_PLUGINS",
        "swaprace_pytest",
        (theirs, ours) -> theirs.isEmpty() ? ours : theirs + "," + ours);
    changed.putAll(Map.of(TESTING, "1", "PYTHONDONTWRITEBYTECODE", "1"));
    return changed;
  }
}
