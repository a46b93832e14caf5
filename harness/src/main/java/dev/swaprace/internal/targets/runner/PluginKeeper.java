package dev.swaprace.internal.targets.runner;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.system.linux.Fs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Put the plug-ins and the agent back where a command replaces a variable that loads them, as
 * {@code PYTHONPATH=src pytest} does in a script or a Makefile, and as tox does.
 */
public final class PluginKeeper extends Forwarding {
  private static final int MAX_ANCESTORS = 64;

  private final CallHandler next;
  private final List<Addition> ours;
  private final String tmp;
  private final Set<Integer> runners = new HashSet<>();

  /**
   * Take the directory of the plug-ins, the agent's part of JAVA_TOOL_OPTIONS, and the environment
   * that the command is given.
   */
  public PluginKeeper(
      CallHandler next, String directory, String agent, Map<String, String> environment) {
    this.next = next;
    tmp = requireNonNull(environment.get("TMPDIR"));
    ours = new ArrayList<>(RunnerPlugins.additions(directory));
    ours.add(new Addition("JAVA_TOOL_OPTIONS", agent, " ", false));
    Optional.ofNullable(environment.get(RunnerPlugins.ONLY))
        .ifPresent(id -> ours.add(Addition.value(RunnerPlugins.ONLY, id)));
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
    Map<String, String> restored = new HashMap<>(theirs);
    ours.forEach(addition -> addition.applyTo(restored));
    restored.entrySet().removeAll(theirs.entrySet());
    // Whoever clears the environment means it, and so does a test that gives its child one. A tool
    // that only filters it, as tox does, lets the temp directory through.
    boolean cleared =
        !theirs.containsKey(RunnerPlugins.TESTING) && !tmp.equals(theirs.get("TMPDIR"));
    return restored.isEmpty() || cleared || isUnderTests(thread) ? Map.of() : restored;
  }

  /** A JVM does not say here whether it runs tests. */
  private boolean isUnderTests(int thread) {
    return Fs.upFrom(Fs.processOf(thread))
        .takeWhile(at -> at != ProcessHandle.current().pid())
        .limit(MAX_ANCESTORS)
        .anyMatch(
            at ->
                runners.contains(at)
                    || String.valueOf(Fs.readLink("/proc/" + at + "/exe")).endsWith("/java"));
  }
}
