package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.system.text.Paths;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Stand for a runner of Node, whose plug-in is {@code swaprace-NAME.cjs}.
 *
 * @param own finds the paths of its own code
 * @param canRunLikeItsSuite whether its files of tests share one process, and so what they load
 */
record NodeAdapter(String name, Pattern own, boolean canRunLikeItsSuite) implements Adapter {
  /** Take a pattern for the names of its packages. */
  NodeAdapter(String name, String packages) {
    this(name, inPackages(packages), false);
  }

  static Pattern inPackages(String packages) {
    return Pattern.compile("/node_modules/(?:" + packages + ")/(?!.*node_modules/)");
  }

  @Override
  public Language language() {
    return Language.NODE;
  }

  @Override
  public List<String> plugIn() {
    return List.of(
        script(),
        "swaprace-tests.cjs",
        "swaprace-serve.cjs",
        "swaprace-reuse.cjs",
        "swaprace-reload.cjs");
  }

  private String script() {
    return "swaprace-" + name + ".cjs";
  }

  @Override
  public List<Addition> additions(String plugIns) {
    return List.of(Addition.nodeScript(Paths.join(plugIns, script())));
  }

  @Override
  public boolean runsTests(Frame frame) {
    return frame.language() == Language.NODE
        && !frame.isStandard()
        && own.matcher(frame.sourcePath()).find();
  }

  @Override
  public TestRunner runner(Binaries binaries, boolean likeItsSuite) {
    return new ServingRunner(binaries, likeItsSuite);
  }
}
