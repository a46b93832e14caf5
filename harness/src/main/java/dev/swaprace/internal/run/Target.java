package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.run.sandbox.Lane;

/** Run the code under test once, and pass its calls to a handler. */
public interface Target {
  /** Do what comes before any move, such as starting a server. */
  default void prepare(Lane lane, CallHandler handler) {}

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

  /** Say what holds its state from run to run, if that can be started anew. */
  default Host keptIn() {
    return Host.NONE;
  }
}
