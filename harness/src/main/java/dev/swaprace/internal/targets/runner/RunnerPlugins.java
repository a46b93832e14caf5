package dev.swaprace.internal.targets.runner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.text.Paths;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Put Swaprace's plug-ins into the test runners under a command, and read what they say. */
public final class RunnerPlugins {
  /** The variable that names the one test to run. */
  static final String ONLY = "SWAPRACE_TEST_ONLY";

  /** The variable that has a runner load one file, and then run its tests on request. */
  static final String SERVE = "SWAPRACE_TEST_SERVE";

  /** Has a runner that serves run one test in its own process, and then end. */
  static final String TO_EXIT = "SWAPRACE_TEST_TO_EXIT";

  /** Has a runner that serves load every file of tests, as it did in the suite. */
  static final String ALL_FILES = "SWAPRACE_TEST_ALL_FILES";

  /** The variable that names a directory which a runner keeps from run to run. */
  static final String SCRATCH = "SWAPRACE_TEST_SCRATCH";

  /** The variable that is set under a command whose tests are followed. */
  static final String TESTING = "SWAPRACE_TEST";

  /** Name what a plug-in can say. */
  public enum Event {
    /** A test starts. With no id, only the hooks before a file's first test do. */
    START,
    END,
    /** The garbage collector interrupts the line that the name gives, or with none is done. */
    COLLECT,
    /** The runner loads the file to set tests up. */
    SETUP,
    /** A runner that can turn to another file has loaded all that comes before any file. */
    STARTED,
    /** The runner can turn to another file, but may then still use all that it has loaded. */
    TURNS,
    /** The runner has further threads, which its forks will lack. */
    THREADS,
    /** The process that says so is a fork for one run, and the runner lives on without it. */
    FORK,
    /** It has run what it was asked to. */
    DONE,
    /** It has done so, and can run no more. */
    SPENT
  }

  /**
   * Hold what it says. The keys are those that the plug-ins write.
   *
   * @param runner the name of its {@link Adapter}
   * @param leader the id of the process that a rerun starts again
   * @param command what starts that one, if it is not its own or the last that was said
   * @param sharedMillis how long the set-up took that came before the test, and that a run of the
   *     test alone must repeat
   */
  public record Said(
      Event event,
      String runner,
      int leader,
      List<String> command,
      String id,
      String name,
      String file,
      TestCase.Outcome outcome,
      String failure,
      @Nullable Integer sharedMillis) {}

  private static final Set<String> SCRIPTS =
      Adapters.ALL.stream().flatMap(adapter -> adapter.plugIn().stream()).collect(toSet());

  private RunnerPlugins() {}

  public static Optional<Said> read(String json) {
    try {
      return Optional.of(Json.read(Said.class, json));
    } catch (IOException | IllegalArgumentException garbled) {
      return Optional.empty();
    }
  }

  /** Say whether a frame is a plug-in's. */
  static boolean holds(Frame frame) {
    return SCRIPTS.contains(frame.file());
  }

  /** Write the plug-ins to a directory, and give an environment in which they are loaded. */
  public static Map<String, String> loaded(Map<String, String> environment, String directory) {
    for (String name : SCRIPTS) {
      try (InputStream in = requireNonNull(RunnerPlugins.class.getResourceAsStream(name))) {
        Pinned.writeFile(Paths.join(directory, name), in.readAllBytes(), 0644, 0, 0);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Map<String, String> changed = new LinkedHashMap<>(environment);
    for (Adapter adapter : Adapters.ALL) {
      changed.putAll(adapter.prepared(changed));
    }
    additions(directory).forEach(addition -> addition.applyTo(changed));
    return changed;
  }

  /** Node's plug-ins come before the script that reads stacks, which would wrap their calls. */
  static List<Addition> additions(String directory) {
    List<Addition> all = new ArrayList<>();
    all.add(Addition.value(TESTING, "1"));
    all.add(Addition.nodeScript(NodeStack.written(directory, true)));
    Adapters.ALL.forEach(adapter -> all.addAll(adapter.additions(directory)));
    return all;
  }
}
