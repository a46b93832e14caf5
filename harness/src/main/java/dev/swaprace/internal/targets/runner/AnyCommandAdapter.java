package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import java.util.regex.Pattern;

/** Stand for a runner that has no adapter. A whole process counts as one test. */
final class AnyCommandAdapter implements Adapter {
  private static final Pattern HOLDER = Pattern.compile("bats-run-[^/]*(/(test|file))?");

  @Override
  public String name() {
    return "any";
  }

  @Override
  public Language language() {
    return Language.C;
  }

  @Override
  public boolean holdsTestDirectories(String directory, Site maker) {
    return HOLDER.matcher(directory).matches();
  }

  @Override
  public TestRunner runner(boolean inBuildsTmp) {
    return FreshRunner.byExitCode(test -> test.process().command());
  }
}
