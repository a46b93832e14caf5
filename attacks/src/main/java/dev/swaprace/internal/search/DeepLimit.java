package dev.swaprace.internal.search;

/**
 * Bound the schedules of many moves for one episode of an existing test, once it has shown harm. A
 * suite has hundreds of episodes, and in code that follows links such schedules are countless. Code
 * that has shown no harm gets them all.
 */
final class DeepLimit {
  private static final int AFTER_FAILING = 40;
  private static final int AFTER_ERROR = 300;

  private final SearchContext context;
  private int spent;

  DeepLimit(SearchContext context) {
    this.context = context;
  }

  /** Count one, and say whether to run it. */
  boolean admits() {
    if (!context.definition().isExistingTest() || context.options().exhaustive()) {
      return true;
    }
    spent++;
    return !(spent > AFTER_FAILING && context.collector().found(context::fails))
        && !(spent > AFTER_ERROR && context.collector().errors() > 0);
  }
}
