package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;

/** Find something new in the root's parent, such as a lock file. */
final class BesideRoot implements HarmKind {
  @Override
  public Harm harm() {
    return Harm.CREATE;
  }

  @Override
  public String title() {
    return "creates a file beside the root";
  }

  @Override
  public Severity severity() {
    return Severity.WARNING;
  }

  @Override
  public int cwe(Timing timing) {
    return 22;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "keep it inside the root; if its name comes from the input, "
        + Fixes.hostileName(language);
  }

  @Override
  public String key() {
    return "BESIDE_ROOT";
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (int index = 0; index < run.trace().size(); index++) {
      Call call = run.trace().get(index);
      int last = call.lookups().size() - 1;
      Lookup made = call.lookups().get(last);
      if (call.request().makesName(last)
          && made.kind() == Kind.MISSING
          && !made.outside()
          && !call.failed()
          && Paths.parent(made.reached()).equals(run.territories().layout().parent())
          && made.name().isBesideRoot()) {
        blame.call(this, index, made.name(), "created " + made.name().inFull());
      }
    }
  }
}
