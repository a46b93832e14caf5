package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.system.linux.Fs;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Put the plug-ins and the agent back where a command replaces a variable that loads them, as
 * {@code PYTHONPATH=src pytest} does in a script or a Makefile.
 */
public final class PluginKeeper extends Forwarding {
  private static final int MAX_ANCESTORS = 64;

  /** Each variable is a list, and this is what separates its items. */
  private static final Map<String, String> SEPARATORS =
      Map.of(
          "PYTHONPATH", ":", "PYTEST_PLUGINS", ",", "NODE_OPTIONS", " ", "JAVA_TOOL_OPTIONS", " ");

  private final CallHandler next;
  private final Map<String, String> ours;
  private final Set<Integer> runners = new HashSet<>();

  /** Take the directory of the plug-ins, and the agent's part of JAVA_TOOL_OPTIONS. */
  public PluginKeeper(CallHandler next, String directory, String agent) {
    this.next = next;
    ours = RunnerPlugins.environment(Map.of("JAVA_TOOL_OPTIONS", agent), directory);
  }

  @Override
  protected CallHandler next() {
    return next;
  }

  @Override
  public void announced(int thread, String text) {
    runners.add(Fs.processOf(thread));
    super.announced(thread, text);
  }

  @Override
  public Map<String, String> variablesFor(int thread, Supplier<Map<String, String>> environment) {
    Map<String, String> theirs = environment.get();
    Map<String, String> restored = new HashMap<>();
    SEPARATORS.forEach(
        (name, separator) -> {
          String own = ours.getOrDefault(name, "");
          String given = theirs.getOrDefault(name, "");
          if (!given.contains(own)) {
            // Node's scripts must be loaded before the project's. Elsewhere the project comes
            // first.
            restored.put(
                name,
                given.isEmpty()
                    ? own
                    : name.equals("NODE_OPTIONS")
                        ? own + separator + given
                        : given + separator + own);
          }
        });
    // Whoever clears the environment means it, and so does a test that gives its child one.
    return restored.isEmpty() || !theirs.containsKey(RunnerPlugins.TESTING) || isUnderTests(thread)
        ? Map.of()
        : restored;
  }

  /** A JVM does not say here whether it runs tests. */
  private boolean isUnderTests(int thread) {
    return IntStream.iterate(
            Fs.processOf(thread), at -> at > 1 && at != ProcessHandle.current().pid(), Fs::parentOf)
        .limit(MAX_ANCESTORS)
        .anyMatch(
            at ->
                runners.contains(at)
                    || String.valueOf(Fs.readLink("/proc/" + at + "/exe")).endsWith("/java"));
  }
}
