package dev.swaprace.internal.search;

import dev.swaprace.internal.explore.SuiteMemory;
import java.time.Duration;

/** Give the search of one episode its place among the other searches of its suite. */
public interface Turns {
  /** Say whether it is still wanted, and would have to wait for searches that come before it. */
  boolean isEarly();

  /** Give what the suite has tried so far, for a search whose results are thrown away. */
  SuiteMemory.Turn preview();

  /** Wait for the searches before it, and give what they have tried. */
  SuiteMemory.Turn await();

  /** Say how long it may still take, once its turn has come. */
  Duration time();
}
