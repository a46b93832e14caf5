package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.model.Severity;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Count schedules by the call and the entry of their first move, so that a report can show the race
 * window.
 */
public final class CallMap {
  private record Place(@Nullable CallKey call, EntryName entry) {}

  private static final int PLANNED = 0;
  private static final int RAN = 1;
  private static final int HARMFUL = 2;
  private static final int WARNED = 3;
  private static final int REPRESENTED = 4;

  private final Map<Place, int[]> counts = new HashMap<>();
  private final Map<Place, Set<String>> found = new HashMap<>();
  private final Map<String, Finding> seen = new HashMap<>();
  public int planned;
  public int ran;
  public int represented;

  public void plan(Schedule.Action first, int schedules) {
    cell(first)[PLANNED] += schedules;
    planned += schedules;
  }

  /** Count schedules that alike ones stand for, or with a negative number no longer do. */
  void represent(Schedule.Action first, int schedules) {
    cell(first)[REPRESENTED] += schedules;
    represented += schedules;
  }

  public void ran(Schedule.Action first, List<Finding> harms) {
    int[] cell = cell(first);
    cell[RAN]++;
    ran++;
    if (!harms.isEmpty()) {
      cell[harms.stream().anyMatch(harm -> harm.severity() == Severity.ERROR) ? HARMFUL : WARNED]++;
    }
    for (Finding harm : harms) {
      seen.putIfAbsent(harm.id(), harm);
      found
          .computeIfAbsent(new Place(first.before(), first.entry()), place -> new HashSet<>())
          .add(harm.id());
    }
  }

  private int[] cell(Schedule.Action action) {
    return counts.computeIfAbsent(new Place(action.before(), action.entry()), place -> new int[5]);
  }

  /** List a row for the time before the start, then one for each call. */
  public List<Coverage.Row> rows(List<Call> trace, List<Finding> reported) {
    List<Coverage.Row> rows = new ArrayList<>();
    Set<EntryName> entries = new LinkedHashSet<>();
    for (Call call : trace.subList(0, Math.min(trace.size(), Coverage.MAX_ROWS - 1))) {
      List<EntryName> looked = call.steps().stream().map(Step::entry).distinct().toList();
      entries.addAll(looked);
      rows.add(
          new Coverage.Row(
              call.verb(), call.names(), call.site().label(), cells(call.key(), looked)));
    }
    if (!rows.isEmpty()) {
      rows.add(0, new Coverage.Row("start", "", "before the target starts", cells(null, entries)));
    }
    Map<String, String> ids = Finding.standIns(seen.values(), reported);
    return rows.stream().map(row -> row.naming(ids)).toList();
  }

  private List<Coverage.Cell> cells(@Nullable CallKey call, Collection<EntryName> entries) {
    return entries.stream()
        .map(
            entry -> {
              int[] cell = counts.getOrDefault(new Place(call, entry), new int[5]);
              return new Coverage.Cell(
                  entry,
                  cell[PLANNED],
                  cell[RAN],
                  cell[HARMFUL],
                  cell[WARNED],
                  cell[REPRESENTED],
                  List.copyOf(found.getOrDefault(new Place(call, entry), Set.of())));
            })
        .toList();
  }
}
