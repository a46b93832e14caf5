package dev.swaprace.internal.search;

/**
 * Bound the follow-ups for one episode of an existing test, once it has shown harm and they show no
 * new one. A suite has hundreds of episodes, and in code that follows links the follow-ups are
 * countless. Code that has shown no harm gets them all.
 */
final class Patience {
  private static final int AFTER_FAILING = 60;
  private static final int AFTER_ERROR = 300;

  private final SearchContext context;
  private int errors;
  private int fruitless;

  Patience(SearchContext context) {
    this.context = context;
  }

  /** Count one, and say whether to run it. */
  boolean admits() {
    if (!context.definition().isExistingTest() || context.options().exhaustive()) {
      return true;
    }
    int now = context.collector().errors();
    fruitless = now > errors ? 0 : fruitless + 1;
    errors = now;
    return !(fruitless > AFTER_FAILING && context.collector().found(context::fails))
        && !(fruitless > AFTER_ERROR && errors > 0);
  }
}
