package dev.swaprace.internal.render;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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
    REPRESENTED("≈", "not tried, since similar calls were"),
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

  /**
   * Hold a cell.
   *
   * @param findings what its moves found, those that fail the run first
   */
  record Spot(State state, List<Finding> findings) {}

  /**
   * Hold a time in which a move on an entry does harm.
   *
   * @param after the last call on that entry before it; null if it is open from the start
   * @param firstTried its first call, if no move was tried before the one before that
   * @param until the last call before which a move does harm
   */
  record Window(
      EntryName entry,
      Coverage.@Nullable Row after,
      Coverage.@Nullable Row firstTried,
      Coverage.Row until,
      State state,
      List<Finding> findings) {}

  private final ScenarioReport scenario;
  private final boolean whole;
  private final List<EntryName> columns;
  private final int others;

  RaceMap(ScenarioReport scenario) {
    this.scenario = scenario;
    Coverage coverage = scenario.coverage();
    whole = coverage.shards() == 1;
    Map<EntryName, State> worst = new LinkedHashMap<>();
    for (Coverage.Row row : coverage.map()) {
      for (Coverage.Cell cell : row.cells()) {
        worst.put(cell.entry(), state(cell).worse(worst.getOrDefault(cell.entry(), State.BLANK)));
      }
    }
    // The worst come first, so that a narrow screen shows them.
    columns = new ArrayList<>();
    for (State state : State.values()) {
      for (Map.Entry<EntryName, State> entry : worst.entrySet()) {
        if (entry.getValue() == state && columns.size() < MAX_COLUMNS) {
          columns.add(entry.getKey());
        }
      }
    }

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

  List<Spot> spots(Coverage.Row row) {
    List<Spot> spots =
        new ArrayList<>(
            Collections.nCopies(
                columns.size() + (others > 0 ? 1 : 0), new Spot(State.BLANK, List.of())));
    for (Coverage.Cell cell : row.cells()) {
      int column = columns.contains(cell.entry()) ? columns.indexOf(cell.entry()) : columns.size();
      if (state(cell).compareTo(spots.get(column).state) < 0) {
        spots.set(column, new Spot(state(cell), findings(List.of(cell))));
      }
    }
    return spots;
  }

  /**
   * List the windows for errors, or with none those for warnings. An untried cell does not end one.
   */
  List<Window> windows() {
    List<Window> windows = new ArrayList<>();
    for (EntryName entry : columns) {
      windows.addAll(windows(entry, State.HARMFUL));
    }
    if (windows.isEmpty()) {
      columns.forEach(entry -> windows.addAll(windows(entry, State.WARNED)));
    }
    return windows;
  }

  private List<Window> windows(EntryName entry, State wanted) {
    List<Window> windows = new ArrayList<>();
    List<Coverage.Cell> open = new ArrayList<>();
    Coverage.Row previous = null;
    Coverage.Row after = null;
    Coverage.Row until = null;
    Coverage.Row firstTried = null;
    boolean previousWasTried = true;
    for (Coverage.Row row : scenario.coverage().map()) {
      for (Coverage.Cell cell : row.cells()) {
        if (!cell.entry().equals(entry)) {
          continue;
        }
        if (state(cell) == wanted) {
          after = open.isEmpty() ? previous : after;
          firstTried = open.isEmpty() ? (previousWasTried ? null : row) : firstTried;
          until = row;
          open.add(cell);
        } else if (until != null && (state(cell) == State.SAFE || state(cell) == State.WARNED)) {
          windows.add(new Window(entry, after, firstTried, until, wanted, findings(open)));
          open.clear();
          until = null;
        }
        previous = row;
        previousWasTried = state(cell) != State.NOT_TRIED || row.isStart();
      }
    }
    if (until != null) {
      windows.add(new Window(entry, after, firstTried, until, wanted, findings(open)));
    }
    return windows;
  }

  private List<Finding> findings(List<Coverage.Cell> cells) {

    Set<String> ids = cells.stream().flatMap(cell -> cell.ids().stream()).collect(toSet());

    return scenario.findings().stream()
        .filter(finding -> ids.contains(finding.id()))
        .sorted(Comparator.comparing(finding -> !finding.fails(scenario.coverage().failOn())))
        .toList();
  }

  /** Say when a window is open. */
  static String when(Window window) {
    Coverage.Row after = window.after();
    if (window.until().isStart()) {
      return "before the target starts";
    }
    Coverage.Row first = window.firstTried();
    if (first != null) {
      return "just before "
          + call(first)
          + (first.equals(window.until()) ? "" : ", and until " + call(window.until()))
          + "; no earlier move was tried";
    }
    return (after == null
            ? "from before the start"
            : after.isStart() ? "from the start" : "from just after " + call(after))
        + " until "
        + call(window.until());
  }

  private static String call(Coverage.Row row) {
    return row.verb() + " " + row.names() + " (" + row.site() + ")";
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
