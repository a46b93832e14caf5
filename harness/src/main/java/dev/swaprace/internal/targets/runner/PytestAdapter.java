package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import java.util.List;
import java.util.regex.Pattern;

/** Stand for pytest. A test runs again in a fork of a process that has collected its file. */
final class PytestAdapter implements Adapter {
  private static final Pattern OWN = Pattern.compile("/(_pytest|pluggy|xdist|execnet)/");
  private static final Pattern COVERAGE = Pattern.compile("/(site|dist)-packages/coverage/");
  private static final Pattern HOLDER = Pattern.compile("pytest-of-[^/]*(/pytest-\\d+)?");

  @Override
  public String name() {
    return "pytest";
  }

  @Override
  public Language language() {
    return Language.PYTHON;
  }

  @Override
  public List<String> plugIn() {
    return List.of("swaprace_pytest.py", "swaprace_tests.py", "swaprace_handovers.py");
  }

  @Override
  public List<Addition> additions(String plugIns) {
    return List.of(
        Addition.pythonPath(plugIns),
        new Addition("PYTEST_PLUGINS", "swaprace_pytest", ",", false),
        Addition.value("PYTHONDONTWRITEBYTECODE", "1"));
  }

  @Override
  public boolean runsTests(Frame frame) {
    return measures(frame)
        || (frame.language() == Language.PYTHON && OWN.matcher(frame.sourcePath()).find());
  }

  @Override
  public boolean measures(Frame frame) {
    return frame.language() == Language.PYTHON && COVERAGE.matcher(frame.sourcePath()).find();
  }

  @Override
  public boolean holdsTestDirectories(String directory, Site maker) {
    return HOLDER.matcher(directory).matches();
  }

  @Override
  public boolean canRunLikeItsSuite() {
    return true;
  }

  @Override
  public TestRunner runner(Binaries binaries, boolean likeItsSuite) {
    return new ServingRunner(binaries, likeItsSuite);
  }
}
