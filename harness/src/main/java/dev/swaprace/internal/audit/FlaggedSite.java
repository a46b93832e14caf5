package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.model.options.RuleName;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Hold all calls that one rule flagged at one site, with the most exposed as the sample.
 *
 * @param site the line that is blamed, with its callers
 * @param damage from 1 for a call that destroys, to 4 for one that only reads
 * @param timeline the sample's check, if the rule shows one, and its use
 */
public record FlaggedSite(
    RuleName rule,
    Site site,
    int count,
    Exposure exposure,
    List<Example.Event> timeline,
    @Nullable Integer damage) {
  public String key() {
    return Words.of(rule) + " " + site.key() + (site.command() == null ? "" : " " + site.place());
  }

  static int damageOf(Request request) {
    return switch (request.operation()) {
      case UNLINK, RMDIR, RENAME, TRUNCATE, EXEC -> 1;
      case OPEN -> !request.destructive() ? 4 : request.needsFreeName(0) ? 3 : 1;
      case CHMOD, CHOWN, SETXATTR, LINK -> 2;
      default -> request.destructive() ? 3 : 4;
    };
  }

  /** Sort the most exposed first, and among those the most damaging. */
  String rank() {
    return exposure.rank() + " " + Objects.requireNonNullElse(damage, 4) + " " + site.key();
  }

  FlaggedSite calledBy(List<Frame> callers) {
    return new FlaggedSite(
        rule,
        new Site(
            site.label(),
            Stream.concat(site.frames().stream(), callers.stream()).toList(),
            site.command()),
        count,
        exposure,
        timeline,
        damage);
  }

  public FlaggedSite plus(FlaggedSite other) {
    FlaggedSite sample = other.rank().compareTo(rank()) < 0 ? other : this;
    return new FlaggedSite(
        rule,
        site,
        Observations.add(count, other.count),
        sample.exposure,
        sample.timeline,
        sample.damage);
  }

  /**
   * Describe it as a finding.
   *
   * @param needs what an attacker needs, given whether the danger lies in the last component
   */
  public Finding finding(
      String cause,
      Finding.@Nullable Identity identity,
      Severity severity,
      Language language,
      Function<Boolean, String> needs,
      String rank) {
    AuditRule flagging = AuditRule.of(rule);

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
        Fixes.of(site.language(language), flagging.concernsLeaf() ? Shape.FILE : Shape.BENEATH),
        List.of(),
        new Example(rank, Schedule.CLEAN, timeline, List.of(), List.of()),
        null,
        identity,
        null);
  }
}
