package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.report.Limit;
import dev.swaprace.internal.model.report.NotTried;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Collect what a report says beside its findings. A reason makes it inconclusive; a note does not.
 */
public final class Remarks {
  private static final int MAX_REASONS = 5;

  private final Set<String> reasons = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();

  private final Map<Limit, Integer> leftOut = new EnumMap<>(Limit.class);

  /** Count schedules that a limit keeps from being tried. */
  public void leftOut(Limit limit, int schedules) {
    if (schedules > 0) {
      leftOut.merge(limit, schedules, Integer::sum);
    }
  }

  public void reason(String reason) {
    reasons.add(reason);
  }

  public void note(String note) {
    notes.add(note);
  }

  public boolean hasReasons() {
    return !reasons.isEmpty();
  }

  public List<String> reasons() {
    List<String> first = new ArrayList<>(reasons.stream().limit(MAX_REASONS).toList());
    if (reasons.size() > MAX_REASONS) {
      first.add(
          "There are "
              + (reasons.size() - MAX_REASONS)
              + " more such reasons. Deal with these first.");
    }
    return first;
  }

  public List<String> notes() {
    return Stream.concat(
            notes.stream(),
            leftOut.entrySet().stream()
                .map(limit -> new NotTried(limit.getValue(), limit.getKey().words).note()))
        .toList();
  }
}
