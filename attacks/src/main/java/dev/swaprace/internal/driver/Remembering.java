package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.toCollection;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Notice that a target which lives on from run to run has been changed by an earlier attack. */
final class Remembering {
  private final List<List<Object>> usualOrder;
  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  Remembering(Baseline baseline) {
    List<Call> clean = baseline.clean().trace();
    usualOrder = baseline.ordered() ? clean.stream().map(Remembering::asAsked).toList() : List.of();
    seen.addAll(uses(baseline.clean()));
  }

  private static List<Object> asAsked(Call call) {
    return List.of(call.key(), call.site().key(), call.request().bits());
  }

  private static Set<String> uses(RunResult run) {
    return run.trace().stream()
        .filter(call -> !call.request().checks())
        .map(
            call ->
                call.site().stack()
                    + (call.site().hasLine() || Names.varies(call.subject().name())
                        ? ""
                        : call.subject().name().text()))
        .collect(toCollection(HashSet::new));
  }

  /** Say whether a run left the usual course before any move. */
  boolean strayed(RunResult run) {
    if (run.schedule().actions().isEmpty() || !run.schedule().additions().isEmpty()) {
      return false;
    }
    if (usualOrder.isEmpty()) {
      return run.fired().isEmpty();
    }
    int untouched = run.fired().isEmpty() ? usualOrder.size() : run.fired().get(0).call() + 1;
    return untouched > usualOrder.size()
        || !run.trace().stream()
            .limit(untouched)
            .map(Remembering::asAsked)
            .toList()
            .equals(usualOrder.subList(0, untouched));
  }

  /**
   * Say whether a run was the first to reach some code, and its repeat no longer does. Further
   * schedules could not attack that code.
   */
  boolean actsOnlyOnce(RunResult run, Supplier<RunResult> repeat) {
    Set<String> fresh = uses(run);
    fresh.removeIf(use -> !seen.add(use));
    return !fresh.isEmpty()
        && run.ending().status() != Ending.Status.TIMED_OUT
        && !uses(repeat.get()).containsAll(fresh);
  }
}
