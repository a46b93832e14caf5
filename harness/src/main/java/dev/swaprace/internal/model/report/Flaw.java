package dev.swaprace.internal.model.report;

import dev.swaprace.model.Timing;

/** Name the kinds of cause, the strongest first. */
public enum Flaw {
  /** A guard keeps some planted moves out, and passes another form. */
  HOLE_IN_GUARD(Timing.PLANTED),
  /** A guard keeps a planted move out, and the code falls for a timed one. */
  DEFEATED_GUARD(Timing.RACE),
  /** There is no guard, yet only a timed move does harm. */
  OPEN_WINDOW(Timing.RACE),
  /** There is no guard, and something planted that is no symbolic link does harm. */
  TRUSTS_ENTRY(Timing.PLANTED),
  /** There is no guard, and a planted link does harm. */
  FOLLOWS_LINKS(Timing.PLANTED);

  public final Timing timing;

  Flaw(Timing timing) {
    this.timing = timing;
  }
}
