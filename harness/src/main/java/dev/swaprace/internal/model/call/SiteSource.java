package dev.swaprace.internal.model.call;

/** Find out where the call comes from that is waiting now. */
public interface SiteSource {
  Site read();

  /** Say whether it is worth sparing, where an earlier run has shown the same call. */
  default boolean isCostly() {
    return false;
  }
}
