package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import dev.swaprace.model.Severity;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Find a listing of the root's parent, or a read of what lay there beside the root. It is an error
 * where the path climbed out of the root, or the input is hostile. A target that names the place by
 * itself may only be looking for its own backups or settings.
 */
record ReadBesideRoot(Severity severity) implements InputHarm {
  ReadBesideRoot() {
    this(Severity.ERROR);
  }

  @Override
  public Harm harm() {
    return Harm.READ;
  }

  @Override
  public String key() {
    return "READ_BESIDE_ROOT";
  }

  @Override
  public String title() {
    return "reads the root's parent, or a file beside the root";
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "keep to the root; if the name comes from the input, " + Fixes.hostileName(language);
  }

  @Override
  public void find(Evidence run, Blame blame) {
    // A move brings decoys, which show such a read themselves, and its mirrors list the parent.
    if (!run.fired().isEmpty()) {
      return;
    }
    Set<String> made = new HashSet<>();
    Map<String, Integer> readers = new LinkedHashMap<>();
    for (int index = 0; index < run.trace().size(); index++) {
      Call call = run.trace().get(index);
      int last = call.lookups().size() - 1;
      Lookup lookup = call.lookups().get(last);
      if (call.failed() || !isBesideRoot(lookup, run.territories())) {
        continue;
      }
      if (call.request().makesName(last)
          && (lookup.kind() == Kind.MISSING || call.request().passesOn())) {
        made.add(lookup.reached());
      } else if (call.request().opens()
          && wasRead(lookup.reached(), run)
          && Paths.upFrom(lookup.reached()).noneMatch(made::contains)) {
        readers.merge(
            lookup.reached(),
            index,
            (first, later) -> !climbs(run.trace().get(first)) && climbs(call) ? later : first);
      }
    }
    readers.forEach((path, index) -> report(path, index, run, blame));
  }

  private static void report(String path, int index, Evidence run, Blame blame) {
    Call call = run.trace().get(index);
    blame.call(
        new ReadBesideRoot(run.hostileInput() || climbs(call) ? Severity.ERROR : Severity.WARNING),
        index,
        call.subject().name(),
        (call.subject().kind() == Kind.DIRECTORY ? "listed " : "read ") + blame.show(path));
  }

  private static boolean isBesideRoot(Lookup lookup, Territories territories) {
    return !lookup.outside()
        && Paths.within(lookup.reached(), territories.layout().parent())
        && territories.around(lookup.reached()) == null;
  }

  /** Whoever lists the next directory too is on the way up to "/", as {@code getcwd} once was. */
  private static boolean wasRead(String path, Evidence run) {
    Layout layout = run.territories().layout();
    return run.decoys().sawRead(path)
        && !(path.equals(layout.parent()) && run.decoys().sawRead(layout.base()));
  }

  private static boolean climbs(Call call) {
    return call.steps().stream()
        .anyMatch(step -> step.role() == Role.CLIMBED && step.entry().isRoot());
  }
}
