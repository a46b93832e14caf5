package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Arrange scenarios by name and target, in the order of the report. */
final class Grid {
  private final Set<String> targets = new LinkedHashSet<>();
  private final Map<String, Map<String, ScenarioReport>> rows = new LinkedHashMap<>();

  private final IdentityHashMap<ScenarioReport, Integer> indexes = new IdentityHashMap<>();

  Grid(Report report) {
    for (ScenarioReport scenario : report.scenarios()) {
      indexes.put(scenario, indexes.size());
      targets.add(scenario.target());
      // Two scenarios of one name must not hide each other.
      String name = scenario.title();
      for (int n = 2; cell(name, scenario.target()) != null; n++) {
        name = scenario.title() + " (" + n + ")";
      }
      rows.computeIfAbsent(name, unused -> new HashMap<>()).put(scenario.target(), scenario);
    }
  }

  /** Give a scenario's place in the report. */
  int index(ScenarioReport scenario) {
    return indexes.getOrDefault(scenario, 0);
  }

  Set<String> targets() {
    return targets;
  }

  Set<String> names() {
    return rows.keySet();
  }

  static String heading(String target) {
    return target.isEmpty() ? "verdict" : target;
  }

  @Nullable ScenarioReport cell(String name, String target) {
    return rows.getOrDefault(name, Map.of()).get(target);
  }

  /** Give the verdict, with the number of findings that fail the run or were accepted. */
  static String text(ScenarioReport scenario) {
    int failing = 0;
    int accepted = 0;
    for (Finding finding : scenario.findings()) {
      failing += finding.fails(scenario.coverage().failOn()) ? 1 : 0;
      accepted += finding.accepted() == null ? 0 : 1;
    }
    return Heading.of(scenario).text()
        + (failing > 0 ? " (" + failing + ")" : accepted > 0 ? " (" + accepted + " accepted)" : "");
  }
}
