package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;

/** Give each finding its place on the page. Scenarios of one name can share an id. */
final class Anchors {
  private final IdentityHashMap<Finding, String> anchors = new IdentityHashMap<>();

  Anchors(Report report) {
    Map<String, Integer> uses = new HashMap<>();
    for (ScenarioReport scenario : report.scenarios()) {
      for (Finding finding : scenario.findings()) {
        int use = uses.merge(finding.id(), 1, Integer::sum);
        anchors.put(finding, "f" + finding.id() + (use == 1 ? "" : "-" + use));
      }
    }
  }

  String of(Finding finding) {
    return anchors.getOrDefault(finding, "");
  }
}
