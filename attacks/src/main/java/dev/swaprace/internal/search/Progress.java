package dev.swaprace.internal.search;

/** Follow a search as it goes. */
public interface Progress {
  Progress NONE = (done, planned, errors) -> true;

  /**
   * Learn how far it is, and return false to end it. The plan grows as it goes, and is 0 when it
   * has no end.
   */
  boolean update(int done, int planned, int errors);
}
