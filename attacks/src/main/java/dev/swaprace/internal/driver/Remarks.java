package dev.swaprace.internal.driver;

import dev.swaprace.internal.model.note.Limit;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Collect what a report says beside its findings. A reason makes it inconclusive; a note does not.
 */
public final class Remarks {
  private static final int MAX_REASONS = 5;

  private final Set<Note> reasons = new LinkedHashSet<>();
  private final Set<Note> notes = new LinkedHashSet<>();
  private final Map<Limit, Integer> leftOut = new EnumMap<>(Limit.class);

  /** Count schedules that a limit keeps from being tried. */
  public void leftOut(Limit limit, int schedules) {
    if (schedules > 0) {
      leftOut.merge(limit, schedules, Integer::sum);
    }
  }

  public void reason(String text) {
    reason(Note.of(text));
  }

  public void reason(Note reason) {
    reasons.add(reason);
  }

  public void note(String text) {
    note(Note.of(text));
  }

  public void note(Note note) {
    notes.add(note);
  }

  public boolean hasReasons() {
    return !reasons.isEmpty();
  }

  /** Put them in a report, and judge it again. */
  public ScenarioReport into(ScenarioReport report) {
    List<Note> first = new ArrayList<>(reasons.stream().limit(MAX_REASONS).toList());
    if (reasons.size() > MAX_REASONS) {
      first.add(
          Note.of(
              "There are "
                  + (reasons.size() - MAX_REASONS)
                  + " more such reasons. Deal with these first."));
    }
    List<Note> all = new ArrayList<>(notes);
    leftOut.forEach((limit, schedules) -> all.add(Note.notTried(schedules, limit.words)));
    return report.saying(all, first).judged();
  }
}
