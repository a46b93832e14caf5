package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;

/** Say what holds for every harm to a decoy: a call was redirected, and that is an error. */
interface DecoyHarm extends HarmKind {
  @Override
  default Severity severity() {
    return Severity.ERROR;
  }

  @Override
  default int cwe(Timing timing) {
    return timing == Timing.RACE ? 363 : 59;
  }

  @Override
  default String fix(Language language, Shape shape) {
    return Fixes.of(language, shape);
  }

  @Override
  default boolean hitsDecoy() {
    return true;
  }
}
