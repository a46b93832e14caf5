package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.model.Reach;
import org.jspecify.annotations.Nullable;

/**
 * Say how near the attacker could come to a call. Of several calls, the earliest of these holds.
 */
public enum SiteReach {
  IN_REACH,
  /** It works in a place that is attacked, on entries that their owner and mode protect. */
  PROTECTED,
  /** No move is made where it works. */
  NOT_ATTACKED;

  /** Decide by a call's record, which it lacks if it concerns no territory. */
  static SiteReach of(@Nullable Call call, Territories territories) {
    if (call == null) {
      return NOT_ATTACKED;
    }
    if (call.steps().stream().anyMatch(Step::inReach)) {
      return IN_REACH;
    }
    // A directory that is attacked only in part is not swapped, though nothing protects it.
    boolean spared =
        !call.steps().isEmpty()
            && call.steps().stream()
                .map(step -> step.entry().isTop() ? territories.of(step.entry()) : null)
                .allMatch(top -> top != null && top.isPartial() && top.reach() != Reach.STICKY);
    return spared ? NOT_ATTACKED : PROTECTED;
  }
}
