package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import java.util.HashSet;
import java.util.Set;

/**
 * Follow one run through its retries. The first try of a call has had every attack, so a suite
 * gives a retry only the chance to succeed, and then attacks only the code that this leads to.
 */
final class Retries {
  /** Say which answers a call gets. */
  enum Turn {
    ALL,
    REAL_AGAIN,
    NONE
  }

  private final Places places;
  private final Set<Object> made = new HashSet<>();
  private final Set<Object> blocked = new HashSet<>();
  private boolean startedOver;

  Retries(Places places) {
    this.places = places;
  }

  /** Take the run's next call, and whether that comes upon a move. */
  Turn next(Call call, boolean meetsMove) {
    // With no line, a fallback looks like a retry.
    if (!call.site().hasLine()) {
      return Turn.ALL;
    }
    Object attempt = Places.asTry(call);
    boolean isNewCode = made.add(attempt) && !places.hasTry(attempt);
    boolean wasOver = startedOver;
    startedOver |= blocked.contains(attempt) && places.isNew(call);
    if (meetsMove && call.failed() && !call.request().checks()) {
      blocked.add(attempt);
    }
    if (wasOver && !isNewCode) {
      return Turn.NONE;
    }
    return places.isNew(call) && (startedOver != wasOver || places.hasTry(attempt))
        ? Turn.REAL_AGAIN
        : Turn.ALL;
  }
}
