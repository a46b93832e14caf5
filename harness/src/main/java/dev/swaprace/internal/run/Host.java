package dev.swaprace.internal.run;

/** Say what a target lives on in from run to run, and can be given afresh. */
public enum Host {
  NONE("", ""),
  JVM("JVM", "static state"),
  SERVER("server", "state"),
  RUNNER("test runner", "state"),
  /** A test runner that forks for each run, so that it keeps only what it did as it started. */
  FORKING_RUNNER("test runner", "state");

  public final String noun;

  /** What it remembers, in words. */
  public final String state;

  Host(String noun, String state) {
    this.noun = noun;
    this.state = state;
  }

  /** Say whether one run can change what a later one does. */
  public boolean remembersRuns() {
    return this != NONE && this != FORKING_RUNNER;
  }
}
