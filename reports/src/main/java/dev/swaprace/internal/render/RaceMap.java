package dev.swaprace.internal.render;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Coverage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Lay out calls against entries, so that a race window shows as a run of harmful cells. */
final class RaceMap {
  /** More would not fit a page. The entries that are left over share one last column. */
  static final int MAX_COLUMNS = 16;

  /** Say what is known of a cell, the worst first. */
  enum State {
    HARMFUL("✕", "harmful"),
    WARNED("!", "harmful, with a warning"),
    NOT_TRIED("?", "not tried, or not in full"),
    SAFE("✓", "safe"),
    REPRESENTED("≈", "not tried: alike calls stand for it"),
    BLANK("", "the call does not look the entry up");

    final String sign;
    final String meaning;

    State(String sign, String meaning) {
      this.sign = sign;
      this.meaning = meaning;
    }

    State worse(State other) {
      return compareTo(other) <= 0 ? this : other;
    }
  }

  private final boolean whole;
  private final List<EntryName> columns;
  private final int others;

  RaceMap(Coverage coverage) {
    whole = coverage.shards() == 1;
    Map<EntryName, State> worst = new LinkedHashMap<>();
    for (Coverage.Row row : coverage.map()) {
      for (Coverage.Cell cell : row.cells()) {
        worst.put(cell.entry(), state(cell).worse(worst.getOrDefault(cell.entry(), State.BLANK)));
      }
    }
    Set<EntryName> shown = new HashSet<>();
    for (State state : State.values()) {
      for (Map.Entry<EntryName, State> entry : worst.entrySet()) {
        if (entry.getValue() == state && shown.size() < MAX_COLUMNS) {
          shown.add(entry.getKey());
        }
      }
    }
    columns = new ArrayList<>(worst.keySet());
    columns.retainAll(shown);
    others = worst.size() - columns.size();
  }

  List<String> headings() {
    List<String> headings = new ArrayList<>();
    for (EntryName entry : columns) {
      headings.add(entry.heading());
    }
    if (others > 0) {
      headings.add(others + " more, at worst");
    }
    return headings;
  }

  List<State> states(Coverage.Row row) {
    List<State> states =
        new ArrayList<>(Collections.nCopies(columns.size() + (others > 0 ? 1 : 0), State.BLANK));
    for (Coverage.Cell cell : row.cells()) {
      int column = columns.contains(cell.entry()) ? columns.indexOf(cell.entry()) : columns.size();
      states.set(column, states.get(column).worse(state(cell)));
    }
    return states;
  }

  private State state(Coverage.Cell cell) {
    if (cell.harmful() > 0 || cell.warned() > 0) {
      return cell.harmful() > 0 ? State.HARMFUL : State.WARNED;
    }
    if (whole && cell.planned() == 0 && cell.represented() > 0) {
      return State.REPRESENTED;
    }
    // One shard cannot call a cell safe: another may hold the schedule that does harm.
    return whole && cell.planned() > 0 && cell.ran() >= cell.planned()
        ? State.SAFE
        : State.NOT_TRIED;
  }
}
