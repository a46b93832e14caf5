package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.TestUnderWay;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** List the test runners that Swaprace knows. A new one is one more entry here. */
public final class Adapters {
  public static final Adapter JVM = new JvmAdapter();

  /** It stands in for every runner that has no adapter of its own. */
  public static final Adapter ANY = new AnyCommandAdapter();

  static final List<Adapter> ALL =
      List.of(
          JVM,
          new PytestAdapter(),
          new UnittestAdapter(),
          new NodeAdapter("node", ""),
          new NodeAdapter("mocha", NodeAdapter.inPackages("mocha"), true),
          new NodeAdapter("jest", "jest|jest-[^/]*|@jest/[^/]*|babel-jest|ts-jest"),
          new NodeAdapter("vitest", "vitest|@vitest/[^/]*|vite|vite-node|tinypool"),
          new GoAdapter(),
          new CargoAdapter(),
          ANY);

  private Adapters() {}

  public static Optional<Adapter> named(String name) {
    return ALL.stream().filter(adapter -> adapter.name().equals(name)).findFirst();
  }

  /** Find the runner of a test that a stack names, and give that test. */
  public static Optional<TestCase> testOf(
      TestUnderWay test, String file, TestProcess process, String project) {
    return ALL.stream()
        .flatMap(
            adapter ->
                adapter.idOf(test, process, project).stream()
                    .map(id -> new TestCase(id, id, file, process.runBy(adapter))))
        .findFirst();
  }

  /** Say whether a frame is a test runner's own. */
  public static boolean runsTests(Frame frame) {
    return frame.language() != null
        && (RunnerPlugins.holds(frame)
            || ALL.stream().anyMatch(adapter -> adapter.runsTests(frame)));
  }

  /**
   * Say whether a call is that of a tool which measures coverage. It interrupts the code that it
   * measures, and is no step of the test.
   */
  public static boolean onlyMeasures(Site site) {
    return site.line()
        .filter(frame -> ALL.stream().anyMatch(each -> each.measures(frame)))
        .isPresent();
  }

  /** Narrow a command to little more than one test. */
  public static Launch narrowed(Launch command, String id) {
    Map<String, String> environment = new LinkedHashMap<>(command.environment());
    environment.put(RunnerPlugins.ONLY, id);
    Launch narrow = command.with(environment);
    for (Adapter adapter : ALL) {
      narrow = adapter.narrowed(narrow, id);
    }
    return narrow;
  }
}
