package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.run.sandbox.Lane;

/** Run the code under test once, and pass its calls to a handler. */
public interface Target {
  Ending execute(Lane lane, CallHandler handler);

  Language language();

  /** Give the id of the JVM that outlives the run, in which descriptors can leak; or 0. */
  default long host(Lane lane) {
    return 0;
  }

  /** Say whether the target has a working directory, HOME and TMPDIR of its own. */
  default boolean hasSurroundings() {
    return true;
  }

  /** Say whether the target can be given fresh static state, by a new JVM. */
  default boolean restartable() {
    return false;
  }
}
