package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Causes;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.function.Function;

/**
 * Hold all calls that one rule flagged at one site, with the most exposed as the sample.
 *
 * @param site the line that is blamed
 * @param timeline the sample's check, if the rule shows one, and its use
 */
public record FlaggedSite(
    RuleName rule, Site site, int count, Exposure exposure, List<Example.Event> timeline) {
  public String key() {
    return Words.of(rule) + " " + site.key();
  }

  public FlaggedSite plus(FlaggedSite other) {
    FlaggedSite sample = other.exposure.level().compareTo(exposure.level()) < 0 ? other : this;
    return new FlaggedSite(
        rule, site, Observations.add(count, other.count), sample.exposure, sample.timeline);
  }

  /**
   * Describe it as a finding.
   *
   * @param needs what an attacker needs, given whether the danger lies in the last component
   */
  public Finding finding(
      Causes causes,
      Severity severity,
      Language language,
      Function<Boolean, String> needs,
      String rank) {
    AuditRule flagging = AuditRule.of(rule);
    String cause = causes.of(Words.of(rule), site);
    return new Finding(
        Finding.id(cause, severity),
        cause,
        Harm.AUDIT,
        severity,
        flagging.showsCheck() ? Timing.RACE : Timing.PLANTED,
        Words.of(rule),
        flagging.title(),
        flagging.showsCheck() ? 367 : 59,
        count,
        site,
        needs.apply(flagging.concernsLeaf()),
        Fixes.redirected(language, flagging.concernsLeaf()),
        List.of(),
        new Example(rank, Schedule.CLEAN, timeline, List.of(), List.of()),
        null);
  }
}
