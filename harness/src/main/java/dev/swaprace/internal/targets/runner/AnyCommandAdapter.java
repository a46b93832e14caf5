package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import java.util.regex.Pattern;

/** Stand for a runner that has no adapter. A whole process counts as one test. */
final class AnyCommandAdapter implements Adapter {
  /** Runners that make and remove directories for their tests, or files of their own. */
  private static final Pattern OWN = NodeAdapter.inPackages("tap|libtap|@tapjs/[^/]*|ava|brittle");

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
  public boolean runsTests(Frame frame) {
    return frame.language() == Language.NODE && OWN.matcher(frame.sourcePath()).find();
  }

  @Override
  public boolean holdsTestDirectories(String directory, Site maker) {
    return HOLDER.matcher(directory).matches();
  }

  @Override
  public TestRunner runner(Binaries binaries, boolean likeItsSuite) {
    return new FreshRunner(binaries, test -> test.process().command());
  }
}
