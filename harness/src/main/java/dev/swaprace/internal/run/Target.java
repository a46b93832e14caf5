package dev.swaprace.internal.run;

import dev.swaprace.internal.call.CallHandler;
import dev.swaprace.internal.report.Language;
import dev.swaprace.internal.sandbox.Lane;

/** Run the code under test once, and pass its calls to a handler. */
public interface Target {
  Ending execute(Lane lane, CallHandler handler);

  Language language();

  /** Give the id of the JVM that outlives the run, in which descriptors can leak; or 0. */
  default long host(Lane lane) {
    return 0;
  }

  /** Say whether dropping what the lane keeps gives the target fresh static state. */
  default boolean restartable() {
    return false;
  }
}
