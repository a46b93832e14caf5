package dev.swaprace.internal.compare;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import java.util.List;
import java.util.Set;

/** Find what did harm in one run, and in a later one was left to alike calls. */
final class Represented {
  private Represented() {}

  /**
   * List the entries by which the findings of a run that tried every call were shown, and that a
   * later run did not attack.
   */
  static List<String> harmfulBefore(ScenarioReport before, Coverage now) {
    if (before.coverage().represented() > 0 || now.represented() == 0) {
      return List.of();
    }
    Set<EntryName> shownBy =
        before.findings().stream()
            .filter(finding -> finding.fails(before.coverage().failOn()))
            .flatMap(finding -> finding.example().schedule().actions().stream().limit(1))
            .map(Schedule.Action::entry)
            .collect(toSet());
    return shownBy.stream()
        .filter(entry -> isOnlyRepresented(entry, now))
        .sorted()
        .map(EntryName::heading)
        .toList();
  }

  private static boolean isOnlyRepresented(EntryName entry, Coverage coverage) {
    List<Coverage.Cell> cells =
        coverage.map().stream()
            .flatMap(row -> row.cells().stream())
            .filter(cell -> cell.entry().equals(entry))
            .toList();
    return (coverage.map().size() == Coverage.MAX_ROWS
            || cells.stream().anyMatch(cell -> cell.represented() > 0))
        && cells.stream().allMatch(cell -> cell.planned() == 0);
  }
}
