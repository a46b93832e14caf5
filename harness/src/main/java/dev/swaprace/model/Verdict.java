package dev.swaprace.model;

/** Sum up a scenario or a whole report. */
public enum Verdict {
  /** Every planned schedule ran and fired, with no finding that fails the run. */
  GREEN,
  /** There is a finding that fails the run. */
  RED,
  /** Nothing was proved; the report gives the reason and the remedy. */
  INCONCLUSIVE
}
