package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.fix.Language;

/** Stand for JUnit and TestNG. The agent names their tests, and knows their classes. */
final class JvmAdapter implements Adapter {
  @Override
  public String name() {
    return "jvm";
  }

  @Override
  public Language language() {
    return Language.JAVA;
  }

  @Override
  public boolean canRunLikeItsSuite() {
    return true;
  }

  @Override
  public TestRunner runner(Binaries binaries, boolean likeItsSuite) {
    return new JvmRunner(likeItsSuite);
  }
}
