package dev.swaprace.internal.search;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.RunResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Hold the first moves of one shard that wait behind their stand-ins, and learn from those what
 * more has to run.
 */
final class Loops {
  /** The most represented schedules that are run after all to give each entry its own warning. */
  private static final int MAX_FOR_WARNINGS = 100;

  private final SearchContext context;
  private final Map<Schedule.Action, FirstMoves.First> started = new HashMap<>();
  private final Map<String, List<FirstMoves.First>> represented = new HashMap<>();
  private final Set<List<Object>> outcomes = new HashSet<>();

  Loops(SearchContext context) {
    this.context = context;
  }

  void started(FirstMoves.First first) {
    started.put(first.action(), first);
  }

  void represented(FirstMoves.First first) {
    represented.computeIfAbsent(first.lot(), lot -> new ArrayList<>()).add(first);
  }

  /**
   * List the moves that must run after all. With no line, a finding is one entry's alone, so the
   * move that gave it stands for no other.
   */
  List<FirstMoves.First> released(RunResult run, List<Finding> findings) {
    FirstMoves.First first = started.get(run.schedule().actions().get(0));
    List<FirstMoves.First> others =
        first == null ? List.of() : represented.getOrDefault(first.lot(), List.of());
    if (first == null
        || findings.stream()
            .noneMatch(
                finding ->
                    Identities.isOfOneEntry(finding)
                        && (finding.fails(context.options().failOn())
                            || others.size() <= MAX_FOR_WARNINGS))) {
      return List.of();
    }
    represented.remove(first.lot());
    return others;
  }

  /**
   * Say whether a first move gave just the findings that it gave in an earlier round of its loop,
   * and those make the scenario red.
   */
  boolean repeats(RunResult run, List<Finding> findings) {
    FirstMoves.First first =
        run.schedule().size() == 1 ? started.get(run.schedule().actions().get(0)) : null;
    return first != null
        && !first.loop().isEmpty()
        && findings.stream().anyMatch(context.attacker()::failsForCertain)
        && !outcomes.add(
            List.of(first.loop(), findings.stream().map(Finding::id).collect(toSet())));
  }
}
