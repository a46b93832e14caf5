package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.fix.Language;
import java.util.List;

/** Stand for Python's unittest. A test runs again in a fork of a process that has loaded it. */
final class UnittestAdapter implements Adapter {
  @Override
  public String name() {
    return "unittest";
  }

  @Override
  public Language language() {
    return Language.PYTHON;
  }

  @Override
  public List<String> plugIn() {
    return List.of(
        "sitecustomize.py", "swaprace_unittest.py", "swaprace_tests.py", "swaprace_handovers.py");
  }

  @Override
  public List<Addition> additions(String plugIns) {
    return List.of(Addition.pythonPath(plugIns));
  }

  @Override
  public boolean loadsEveryFile() {
    return true;
  }

  @Override
  public TestRunner runner(Binaries binaries, boolean likeItsSuite) {
    return new ServingRunner(binaries, likeItsSuite);
  }
}
