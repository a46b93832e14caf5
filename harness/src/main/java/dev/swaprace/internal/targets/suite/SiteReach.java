package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Step;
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
  static SiteReach of(@Nullable Call call) {
    return call == null
            || call.lookups().stream()
                .allMatch(
                    lookup ->
                        lookup.last() == null
                            && lookup.steps().stream().allMatch(step -> step.entry().isTop()))
        ? NOT_ATTACKED
        : call.steps().stream().anyMatch(Step::inReach) ? IN_REACH : PROTECTED;
  }
}
