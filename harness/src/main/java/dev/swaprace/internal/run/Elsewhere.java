package dev.swaprace.internal.run;

import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Operation;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Note what a run changes beyond its territories, where nothing is attacked. */
final class Elsewhere {
  private static final int MAX_PLACES = 1000;

  private final Territories territories;
  private final Set<String> places = new LinkedHashSet<>();
  private final Map<Operation, Integer> changes = new EnumMap<>(Operation.class);

  Elsewhere(Territories territories) {
    this.territories = territories;
  }

  /** Learn of a destructive call, by the path that it ends at. */
  synchronized void changed(Operation operation, String path, boolean clean) {
    Layout layout = territories.layout();
    if (territories.around(path) != null || territories.zone(path) == Territories.Zone.OUTSIDE) {
      return;
    }
    // Beyond the sandbox, it may be another test's thread that is at work.
    if (Paths.within(path, layout.base()) && territories.zone(path) == Territories.Zone.NONE) {
      changes.merge(operation, 1, Integer::sum);
    }
    boolean device =
        Paths.within(path, "/proc")
            || (Paths.within(path, "/dev") && !Paths.within(path, "/dev/shm"));
    if (clean
        && !device
        && !Paths.within(path, layout.granted())
        && !Paths.within(layout.root(), path)
        && places.size() < MAX_PLACES) {
      places.add(territories.show(path));
    }
  }

  /** List the places that a clean run wrote to, but for those granted. */
  synchronized List<String> places() {
    return List.copyOf(places);
  }

  /** Count the calls that changed the rest of the sandbox. */
  synchronized Map<Operation, Integer> changes() {
    return Map.copyOf(changes);
  }
}
