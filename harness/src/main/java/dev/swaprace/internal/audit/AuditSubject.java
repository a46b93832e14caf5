package dev.swaprace.internal.audit;

import dev.swaprace.internal.call.Site;
import dev.swaprace.internal.report.Causes;
import dev.swaprace.internal.report.Coverage;
import dev.swaprace.internal.report.Example;
import dev.swaprace.internal.report.Finding;
import dev.swaprace.internal.report.Fixes;
import dev.swaprace.internal.report.Language;
import dev.swaprace.internal.report.Origin;
import dev.swaprace.internal.report.Report;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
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
public record AuditSubject(
    String name,
    Language language,
    Origin origin,
    Severity failOn,
    Map<String, List<String>> options) {
  /**
   * Describe an audit by the agent. Its name is the same however it was attached, and so are its
   * ids.
   */
  public static AuditSubject ofJvms(
      List<String> command, Severity failOn, Map<String, List<String>> options) {
    return new AuditSubject(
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

  private List<Finding> findings(List<Sighting> sightings) {
    List<Finding> findings = new ArrayList<>();
    for (AuditRule rule : AuditRule.all()) {
      List<Sighting> flagged = new ArrayList<>();
      List<Site> sites = new ArrayList<>();
      for (Sighting sighting : sightings) {
        if (sighting.rule().equals(rule.name())) {
          flagged.add(sighting);
          sites.add(sighting.site());
        }
      }
      Causes causes = new Causes(name, sites);
      for (Sighting sighting : flagged) {
        findings.add(finding(rule, causes.of(rule.name(), sighting.site()), sighting));
      }
    }
    findings.sort(Comparator.comparing(finding -> finding.example().rank()));
    return findings;
  }

  private Finding finding(AuditRule rule, String cause, Sighting sighting) {
    String rank =
        switch (sighting.exposure().level()) {
          case WRITABLE -> "1 ";
          case STICKY -> "2 ";
          case PRIVATE -> "3 ";
        };
    return new Finding(
        Finding.id(cause, Severity.WARNING),
        cause,
        Harm.AUDIT,
        Severity.WARNING,
        rule.showsCheck() ? Timing.RACE : Timing.PLANTED,
        rule.name(),
        rule.title(),
        rule.showsCheck() ? 367 : 59,
        sighting.count(),
        sighting.site(),
        sighting.exposure().needs(),
        Fixes.redirected(language, rule.concernsLeaf()),
        List.of(),
        new Example(
            rank + sighting.site().key(),
            Schedule.CLEAN,
            sighting.timeline(),
            List.of(),
            List.of()),
        null);
  }
}
