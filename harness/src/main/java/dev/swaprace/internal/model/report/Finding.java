package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gather all schedules with the same harm at the same site.
 *
 * @param id the same on every run and machine; it changes with the severity, so that accepting a
 *     warning never accepts an error
 * @param cause like the id but blind to the severity; the findings of two shards merge by it
 * @param rule the audit rule, for that harm
 * @param title the damage, as in "deletes a file outside the root"
 * @param needs what the attacker must be able to do, as in "write access to &lt;root&gt;"
 * @param caveats what the model leaves out that bears on this finding
 * @param accepted the reason from the accepted-findings file
 */
public record Finding(
    String id,
    String cause,
    Harm harm,
    Severity severity,
    Timing timing,
    @Nullable String rule,
    String title,
    int cwe,
    int count,
    Site site,
    String needs,
    String fix,
    List<String> caveats,
    Example example,
    @Nullable String accepted) {

  /** Put first the finding whose example should stand for both, among two of one cause. */
  public static final Comparator<Finding> BEST_EXAMPLE =
      Comparator.comparing(Finding::severity)
          .thenComparing(Finding::timing)
          .thenComparing(finding -> finding.example().rank());

  /** Order findings for the reader. */
  public static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::severity)
          .thenComparing(Finding::harm)
          .thenComparing(finding -> finding.id());

  public static String id(String cause, Severity severity) {
    return Text.digest(8, cause, severity.name());
  }

  public boolean fails(FailOn failOn) {
    return accepted == null && failOn.covers(harm, severity, timing);
  }

  public Finding withCount(int total) {
    return new Finding(
        id, cause, harm, severity, timing, rule, title, cwe, total, site, needs, fix, caveats,
        example, accepted);
  }

  public Finding withAccepted(@Nullable String reason) {
    return new Finding(
        id, cause, harm, severity, timing, rule, title, cwe, count, site, needs, fix, caveats,
        example, reason);
  }

  public Finding withCaveat(String caveat) {
    return new Finding(
        id,
        cause,
        harm,
        severity,
        timing,
        rule,
        title,
        cwe,
        count,
        site,
        needs,
        fix,
        Stream.concat(caveats.stream(), Stream.of(caveat)).toList(),
        example,
        accepted);
  }
}
