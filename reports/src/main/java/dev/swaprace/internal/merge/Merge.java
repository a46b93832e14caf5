package dev.swaprace.internal.merge;

import dev.swaprace.internal.model.report.Invocation;
import dev.swaprace.internal.model.report.Machine;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.UsageException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Merge reports: the shards of one search, or different scenarios. */
public final class Merge {
  private Merge() {}

  /**
   * Merge, and judge again. A scenario that lacks a shard is never green.
   *
   * @throws UsageException if a shard is repeated, or the shards are not of one search
   */
  public static Report of(List<Report> reports) {
    Map<List<String>, List<ScenarioReport>> groups = new LinkedHashMap<>();
    Set<String> notes = new LinkedHashSet<>();
    Set<String> reasons = new LinkedHashSet<>();
    Map<String, Set<String>> commits = new HashMap<>();
    Machine machine = reports.get(0).machine();
    for (Report report : reports) {
      for (ScenarioReport scenario : report.scenarios()) {
        groups
            .computeIfAbsent(List.of(scenario.title(), scenario.target()), key -> new ArrayList<>())
            .add(scenario);
        if (scenario.coverage().shards() > 1) {
          report.madeBy().stream()
              .map(Invocation::commit)
              .filter(commit -> !commit.isEmpty())
              .forEach(
                  commit ->
                      commits
                          .computeIfAbsent(scenario.label(), label -> new HashSet<>())
                          .add(commit));
        }
      }
      notes.addAll(report.notes());
      reasons.addAll(report.reasons());
      if (report.scenarios().isEmpty() && report.reasons().isEmpty()) {
        reasons.add("One of the merged reports holds no scenario. Repeat the run that wrote it.");
      }
      Machine other = report.machine();
      if (!other.swaprace().equals(machine.swaprace())) {
        throw new UsageException(
            "The reports come from Swaprace "
                + machine.swaprace()
                + " and "
                + other.swaprace()
                + ". Make them all with one version.");
      }
      if (!other.equals(machine)) {
        notes.add(
            "A part ran on Java "
                + other.java()
                + ", "
                + other.kernel()
                + ", "
                + other.processor()
                + ".");
      }
    }
    if (commits.values().stream().anyMatch(ofShards -> ofShards.size() > 1)) {
      reasons.add(
          "The shards of one search ran on different commits. Run them all on the same code.");
    }
    List<ScenarioReport> scenarios = new ArrayList<>();
    for (List<ScenarioReport> group : groups.values()) {
      ScenarioReport merged =
          Audits.areAudits(group) ? Audits.merge(group) : new Shards(group).merge();
      scenarios.add(merged);
      Accepted.ids(merged)
          .map(Accepted::stalePrefix)
          .forEach(stale -> notes.removeIf(note -> note.startsWith(stale)));
    }
    List<Invocation> invocations =
        reports.stream().flatMap(report -> report.madeBy().stream()).distinct().toList();
    return Report.of(machine, scenarios, List.copyOf(notes), List.copyOf(reasons))
        .madeBy(invocations);
  }
}
