package dev.swaprace.internal.merge;

import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Put together audits of one name, such as those of the modules of one build. */
final class Audits {
  private Audits() {}

  static boolean areAudits(List<ScenarioReport> scenarios) {
    return scenarios.stream()
        .allMatch(scenario -> scenario.coverage().mode() == Coverage.Mode.AUDIT);
  }

  /** Merge, and judge by the strictest failing severity among them. */
  static ScenarioReport merge(List<ScenarioReport> audits) {
    Comparator<Finding> mostExposed = Comparator.comparing(finding -> finding.example().rank());
    Map<String, Finding> byCause = new LinkedHashMap<>();
    List<String> notes = new ArrayList<>();
    Set<String> reasons = new LinkedHashSet<>();
    long calls = 0;
    for (ScenarioReport audit : audits) {
      for (Finding finding : audit.findings()) {
        byCause.merge(
            finding.cause(),
            finding,
            (a, b) ->
                (mostExposed.compare(a, b) <= 0 ? a : b)
                    .withCount(capped((long) a.count() + b.count())));
      }
      notes.addAll(audit.notes());
      reasons.addAll(audit.reasons());
      calls += audit.calls();
    }
    ScenarioReport strictest =
        Collections.max(
            audits,
            Comparator.comparing(
                audit ->
                    audit
                        .coverage()
                        .failOn()
                        .covers(Harm.AUDIT, Severity.WARNING, Timing.PLANTED)));
    List<Finding> findings = byCause.values().stream().sorted(mostExposed).toList();
    return new ScenarioReport(
        strictest.name(),
        strictest.target(),
        ScenarioReport.judge(findings, List.copyOf(reasons), strictest.coverage().failOn()),
        capped(calls),
        0,
        notes,
        List.copyOf(reasons),
        findings,
        strictest.coverage(),
        strictest.origin(),
        strictest.options());
  }

  private static int capped(long count) {
    return (int) Math.min(Integer.MAX_VALUE, count);
  }
}
