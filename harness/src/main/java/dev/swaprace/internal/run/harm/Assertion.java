package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;

/** Find that the scenario's own assertion failed after an attack. */
final class Assertion implements HarmKind {
  @Override
  public Harm harm() {
    return Harm.ASSERTION;
  }

  @Override
  public String title() {
    return "breaks the scenario's own assertion";
  }

  @Override
  public Severity severity() {
    return Severity.ERROR;
  }

  @Override
  public int cwe(Timing timing) {
    return 367;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return Fixes.of(language, shape);
  }

  @Override
  public void find(Evidence run, Blame blame) {
    // The assertions have yet to run.
  }

  @Override
  public void findIn(Throwable thrown, Blame blame) {
    blame.line(this, site(thrown), Text.summary(thrown));
  }

  /** An assertion is one cause however many calls lead to it, so its site is its own line. */
  private static Site site(Throwable thrown) {
    if (thrown instanceof CheckFailed check) {
      return new Site(check.label(), List.of());
    }
    for (StackTraceElement element : thrown.getStackTrace()) {
      if (!element
          .getClassName()
          .matches(
              "(java|jdk|sun|kotlin|org\\.(junit|assertj|opentest4j|hamcrest|mockito)|com\\.google\\.common\\.truth)\\..*")) {
        return new Site(Frame.of(element).label(), List.of(Frame.of(element)));
      }
    }
    return new Site("the scenario's assertion", List.of());
  }
}
