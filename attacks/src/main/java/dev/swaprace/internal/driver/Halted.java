package dev.swaprace.internal.driver;

/** Say that a run could not be made, nor can any more. What was found before it still stands. */
public final class Halted extends RuntimeException {
  private static final long serialVersionUID = 1;

  Halted() {
    super(null, null, false, false);
  }
}
