package dev.swaprace.internal.run.harm;

import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;

/** Say what holds for every harm that the input leads the target to, with no move. */
interface InputHarm extends HarmKind {
  @Override
  default int cwe(Timing timing) {
    return 22;
  }

  @Override
  default boolean hitsDecoy() {
    return severity() == Severity.ERROR;
  }

  @Override
  default boolean comesOfInput() {
    return true;
  }
}
