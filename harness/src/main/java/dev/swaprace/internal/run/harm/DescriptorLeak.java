package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;

/** Find a descriptor into the sandbox that a Java target left open. */
final class DescriptorLeak implements HarmKind {
  @Override
  public Harm harm() {
    return Harm.DESCRIPTOR_LEAK;
  }

  @Override
  public String title() {
    return "leaves a descriptor open";
  }

  @Override
  public Severity severity() {
    return Severity.WARNING;
  }

  @Override
  public int cwe(Timing timing) {
    return 775;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "close it on every path, as with try-with-resources";
  }

  @Override
  public void find(Evidence run, Blame blame) {
    run.leftOpen().forEach(path -> blame.fileIfTouched(this, "left open", path));
  }
}
