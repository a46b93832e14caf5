package dev.swaprace.internal.search;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Collect what a report says beside its findings. A reason makes it inconclusive; a note does not.
 */
public final class Remarks {
  private static final int MAX_REASONS = 5;

  private final Set<String> reasons = new LinkedHashSet<>();
  private final Set<String> notes = new LinkedHashSet<>();

  public void reason(String reason) {
    reasons.add(reason);
  }

  public void note(String note) {
    notes.add(note);
  }

  boolean hasReasons() {
    return !reasons.isEmpty();
  }

  List<String> reasons() {
    List<String> first = new ArrayList<>(reasons.stream().limit(MAX_REASONS).toList());
    if (reasons.size() > MAX_REASONS) {
      first.add(
          "There are "
              + (reasons.size() - MAX_REASONS)
              + " more such reasons. Deal with these first.");
    }
    return first;
  }

  List<String> notes() {
    return List.copyOf(notes);
  }
}
