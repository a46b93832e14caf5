package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Collect what one test created in the suite's own run. That may still be there, and a rerun that
 * met it would take other branches, or fail.
 */
public final class Remains {
  private static final int MAX_PATHS = 1000;

  private final Set<String> created = new LinkedHashSet<>();
  private final Set<String> removed = new HashSet<>();

  void saw(Sighting call) {
    Operation operation = call.request().operation();
    String path = call.paths().get(call.last());
    if (created.size() + removed.size() >= MAX_PATHS) {
      return;
    }
    if (call.request().makesName(call.last())
        && call.kinds().get(call.last()) == Kind.MISSING
        && !isKnown(path)) {
      created.add(path);
    }
    boolean removes =
        operation == Operation.UNLINK
            || operation == Operation.RMDIR
            || operation == Operation.RENAME;
    // What the test replaces was there before it, and it may need that.
    if (removes && call.kinds().get(0) != Kind.MISSING && !isKnown(call.paths().get(0))) {
      removed.add(call.paths().get(0));
    }
  }

  private boolean isKnown(String path) {
    return Paths.upFrom(path).anyMatch(at -> created.contains(at) || removed.contains(at));
  }

  /** List the outermost entries that were not there when the test began. */
  public List<String> paths() {
    return List.copyOf(created);
  }
}
