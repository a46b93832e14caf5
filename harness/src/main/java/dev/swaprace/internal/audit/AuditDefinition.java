package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Causes;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Say what an audit is of, and turn what it saw into a report.
 *
 * @param name part of every finding's id
 */
public record AuditDefinition(
    String name,
    Language language,
    Origin origin,
    FailOn failOn,
    Map<String, List<String>> options) {
  /**
   * Describe an audit by the agent. Its name is the same however it was attached, and so are its
   * ids.
   */
  public static AuditDefinition ofJvms(
      List<String> command, FailOn failOn, Map<String, List<String>> options) {
    return new AuditDefinition(
        "audit", Language.JAVA, Origin.of(Origin.From.AUDIT, "", command), failOn, options);
  }

  public Report report(Observations seen) {
    List<Finding> findings = findings(seen.sightings());
    List<String> notes = new ArrayList<>(seen.notes());
    StringJoiner leftOut = new StringJoiner(", ", "Left out: ", ".");
    for (Map.Entry<String, Integer> entry : seen.leftOut().entrySet()) {
      leftOut.add(Text.count(entry.getValue(), "call") + " " + entry.getKey());
    }
    if (!seen.leftOut().isEmpty()) {
      notes.add(leftOut.toString());
    }
    List<String> reasons = new ArrayList<>(seen.reasons());
    if (seen.calls() == 0) {
      reasons.add(
          "The audit saw no call to judge. Run code that works on files, and check what is watched"
              + " and included.");
    }
    Coverage coverage =
        new Coverage(
            Coverage.Mode.AUDIT,
            Reach.ANCESTORS,
            0,
            List.of(),
            List.of(),
            failOn,
            0,
            1,
            1,
            null,
            List.of());
    return Report.of(
        List.of(
            new ScenarioReport(
                name,
                "",
                ScenarioReport.judge(findings, reasons, failOn),
                seen.calls(),
                0,
                notes,
                reasons,
                findings,
                coverage,
                origin,
                options)));
  }

  private List<Finding> findings(List<FlaggedSite> sightings) {
    List<Finding> findings = new ArrayList<>();
    for (RuleName rule : RuleName.values()) {
      List<FlaggedSite> flagged = new ArrayList<>();
      List<Site> sites = new ArrayList<>();
      for (FlaggedSite flag : sightings) {
        if (flag.rule() == rule) {
          flagged.add(flag);
          sites.add(flag.site());
        }
      }
      Causes causes = new Causes(name, sites);
      for (FlaggedSite flag : flagged) {
        String rank = flag.exposure().rank() + " " + flag.site().key();
        findings.add(
            flag.finding(
                causes, Severity.WARNING, language, leaf -> flag.exposure().needs(), rank));
      }
    }
    findings.sort(Comparator.comparing(finding -> finding.example().rank()));
    return findings;
  }
}
