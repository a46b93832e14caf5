package dev.swaprace.internal.model.report;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.FailOn;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gather all schedules with the same harm, site and timing.
 *
 * @param id the same on every run and machine; it changes with the severity, so that accepting a
 *     warning never accepts an error
 * @param cause like the id but blind to the severity; two runs are compared by it
 * @param rule the audit rule, for that harm
 * @param title the damage, as in "deletes a file outside the root"
 * @param needs what the attacker must be able to do, as in "write access to &lt;root&gt;"
 * @param caveats what the model leaves out that bears on this finding
 * @param accepted the reason from the accepted-findings file
 * @param judgement none where there is no move, time ran out, or an older release wrote it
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
    @Nullable String accepted,
    @Nullable Identity identity,
    @Nullable Judgement judgement) {
  /**
   * Relate a finding to others. One that has none, such as a flag of a JVM's audit, goes by its own
   * line and cause.
   *
   * @param former what the migration package has recorded of it, and alone can read
   * @param bug the same for an error and for a warning that is only a lesser form of it
   * @param ties digests of its lines; findings that share one have one cause
   * @param covers all that the id stands for, where no stack tells calls apart; or empty
   * @param spot digests its line, its guard and its kind of cause, whichever harm comes of them
   */
  public record Identity(
      @Nullable String former,
      String bug,
      List<String> ties,
      String covers,
      @Nullable String spot) {
    /** Follows an entry to mean all that a listing of it gave. */
    public static final String ALL_BELOW = "/**";

    /** Stored reports have this between the call and its entries, so it cannot be reworded. */
    private static final String ON = ") on ";

    /** Write what an id covers, for a call with no line on some entries. */
    public static String covering(String operation, String entries) {
      return entries.isEmpty() ? "" : "every such call (" + operation + ON + entries;
    }
  }

  /** Put first the finding whose example should stand for both, among two of one cause. */
  public static final Comparator<Finding> BEST_EXAMPLE =
      Comparator.comparing(Finding::severity)
          .thenComparing(Finding::timing)
          .thenComparing(Finding::flaw, Comparator.nullsLast(Comparator.naturalOrder()))
          .thenComparing(finding -> finding.example().rank());

  /** Order findings for the reader. */
  public static final Comparator<Finding> WORST_FIRST =
      Comparator.comparing(Finding::severity)
          .thenComparing(Finding::harm)
          .thenComparing(finding -> finding.id());

  public static String id(String cause, Severity severity) {
    return Text.digest(8, cause, severity.name());
  }

  /**
   * Leave out each warning that only repeats an error at its site, as one through a hard link does.
   */
  public static List<Finding> withoutLesserForms(Collection<Finding> findings) {
    Set<String> errors =
        findings.stream()
            .filter(finding -> finding.severity == Severity.ERROR)
            .map(Finding::bug)
            .collect(toSet());
    return findings.stream()
        .filter(finding -> finding.severity == Severity.ERROR || !errors.contains(finding.bug()))
        .toList();
  }

  /**
   * Map the id of each finding that was seen to that of the reported one which stands for it: its
   * own, or that of the error which it only repeats.
   */
  public static Map<String, String> standIns(Collection<Finding> seen, List<Finding> reported) {
    Map<String, String> byBug = new HashMap<>();
    Map<String, String> ids = new HashMap<>();
    for (Finding finding : reported) {
      byBug.putIfAbsent(finding.bug(), finding.id);
      ids.put(finding.id, finding.id);
    }
    seen.forEach(finding -> ids.computeIfAbsent(finding.id, id -> byBug.get(finding.bug())));
    return ids;
  }

  /** Put the findings of several parts of a search together, the worst first. */
  public static List<Finding> merged(Collection<Finding> findings) {
    Map<String, Finding> byId = new LinkedHashMap<>();
    for (Finding finding : findings) {
      // Two parts may each have given an id to another line that the clean run lacks.
      byId.merge(
          finding.identity() == null ? finding.cause() : finding.id() + finding.site().place(),
          finding,
          (a, b) ->
              BinaryOperator.minBy(BEST_EXAMPLE).apply(a, b).withCount(a.count() + b.count()));
    }
    return withoutLesserForms(byId.values()).stream().sorted(WORST_FIRST).toList();
  }

  /** Say what the id stands for, where no stack tells calls apart; or nothing. */
  public String covers() {
    return identity == null ? "" : identity.covers();
  }

  /** Name the entries that its id is for, where no stack tells calls apart; or nothing. */
  public String coveredEntries() {
    int on = covers().indexOf(Identity.ON);
    return on < 0 ? "" : covers().substring(on + Identity.ON.length());
  }

  /** Say whether the same bug on another entry would be another finding. */
  public boolean isOfOneEntry() {
    return !coveredEntries().isEmpty() && !coveredEntries().endsWith(Identity.ALL_BELOW);
  }

  /** Give what an accepted cause lists it by. */
  public String spot() {
    String spot = identity == null ? null : identity.spot();
    return spot == null ? id : spot;
  }

  /** Digest its harm and its site, whatever the timing. */
  public String bug() {
    return identity == null ? cause : identity.bug();
  }

  /** Give it the id under which a stored report has it. */
  public Finding knownAs(Finding stored) {
    return new Finding(
        id(stored.cause, severity),
        stored.cause,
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
        caveats,
        example,
        accepted,
        identity,
        judgement);
  }

  public boolean fails(FailOn failOn) {
    return accepted == null && !isMeant() && failOn.covers(harm, severity, timing);
  }

  public @Nullable Flaw flaw() {
    return judgement == null ? null : judgement.kind();
  }

  /** Say whether its link is followed by a file that {@code --follows-links} names. */
  public boolean isMeant() {
    return judgement != null && judgement.meant();
  }

  /** Widen what fails a run, so that its harm is red if it comes back, even with no race to win. */
  public FailOn failingReplay(FailOn failOn) {
    return harm == Harm.AUDIT
            || (severity == Severity.WARNING && failOn.covers(harm, severity, timing))
        ? failOn
        : FailOn.parse(failOn.text() + "," + Words.of(severity));
  }

  public Finding withCount(int total) {
    return new Finding(
        id, cause, harm, severity, timing, rule, title, cwe, total, site, needs, fix, caveats,
        example, accepted, identity, judgement);
  }

  public Finding withAccepted(@Nullable String reason) {
    return new Finding(
        id, cause, harm, severity, timing, rule, title, cwe, count, site, needs, fix, caveats,
        example, reason, identity, judgement);
  }

  public Finding withExample(Example other) {
    return new Finding(
        id, cause, harm, severity, timing, rule, title, cwe, count, site, needs, fix, caveats,
        other, accepted, identity, judgement);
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
        accepted,
        identity,
        judgement);
  }
}
