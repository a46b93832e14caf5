package dev.swaprace.internal.model.call;

import org.jspecify.annotations.Nullable;

/** Find out where the call comes from that is waiting now. */
public interface SiteSource {
  Site read();

  /** Name the test that the stack showed when it was {@link #read}, if it showed one. */
  default @Nullable TestUnderWay test() {
    return null;
  }

  /** Give the thread whose code asked for the call, given the one that makes it. */
  default int asker(int thread) {
    return thread;
  }

  /** Say whether it is worth sparing, where an earlier run has shown the same call. */
  default boolean isCostly() {
    return false;
  }
}
