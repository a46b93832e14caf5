package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.LineNames;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.StackNames;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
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
            List.of(),
            0);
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
      LineNames lines = new LineNames(name, sites);
      StackNames names = new StackNames(sites.stream().map(AuditDefinition::lineAlone).toList());
      for (FlaggedSite flag : flagged) {
        Site site = flag.site();

        String cause =
            site.command() == null
                ? lines.of(Words.of(rule), site)
                : names.digest(lineAlone(site), name, Words.of(rule), site.key());
        Finding.Identity identity =
            site.command() == null
                ? null
                : new Finding.Identity(
                    null,
                    cause,
                    List.of(Cause.tie(site)),
                    site.hasLine() ? "" : "every such call (" + site.operation() + ")",
                    null);
        findings.add(
            flag.finding(
                cause,
                identity,
                Severity.WARNING,
                language,
                leaf -> flag.exposure().needs(),
                flag.rank()));
      }
    }
    findings.sort(Comparator.comparing(finding -> finding.example().rank()));
    return findings;
  }

  /** A flag stands for a line, whichever callers came to it first. */
  private static Site lineAlone(Site site) {
    List<Frame> blamed =
        site.hasLine()
            ? site.line().stream().toList()
            : site.own().stream().limit(1).filter(frame -> frame.line() == 0).toList();
    return new Site(
        site.label(), blamed.stream().map(frame -> frame.at(0)).toList(), site.command());
  }
}
