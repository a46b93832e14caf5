package dev.swaprace.internal.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.merge.Union;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Say what became of each finding between two reports.
 *
 * @param verdict red if a failing finding is open or new; green only if no scenario is in doubt
 * @param reasons why the later report as a whole is inconclusive
 */
public record Comparison(
    Verdict verdict, List<Pair> scenarios, List<String> reasons, Report before, Report after) {
  /** Say what became of a finding. */
  public enum Status {
    NEW,
    STILL_OPEN,
    /** It is gone, but the later run was not one that could have found it. */
    NOT_RETESTED,
    FIXED;

    public String label() {
      return name().replace('_', ' ');
    }
  }

  /**
   * Hold the two runs of one scenario.
   *
   * @param doubts why the later run proves less than the earlier one
   * @param notes what else bears on the result
   */
  public record Pair(
      String label,
      @Nullable ScenarioReport before,
      @Nullable ScenarioReport after,
      List<String> doubts,
      List<String> notes,
      List<Change> changes) {}

  /**
   * Hold one finding, in its later form if it has one.
   *
   * @param before what it meant for the earlier run, as in "RED"; "-" if it was not there
   * @param after the same for the later run
   */
  public record Change(Status status, Finding finding, String before, String after) {
    /** Say whether it is only an audit flag, which no attack proved in either run. */
    public boolean isFlag() {
      return finding.harm() == Harm.AUDIT && !isRed();
    }

    /** Say whether it failed either run. */
    public boolean isRed() {
      return before.equals("RED") || after.equals("RED");
    }
  }

  public static Comparison of(Report before, Report after) {
    return of(before, after, Lineage.NONE);
  }

  public static Comparison of(Report before, Report after, Lineage lineage) {
    List<ScenarioReport> unmatched = new ArrayList<>(after.scenarios());
    List<Pair> pairs = new ArrayList<>();
    for (ScenarioReport earlier : before.scenarios()) {
      ScenarioReport later = takeMatch(earlier, unmatched, lineage);
      pairs.add(pair(earlier, later, after.reasons().isEmpty(), lineage));
    }
    for (ScenarioReport later : unmatched) {
      pairs.add(
          new Pair(
              later.label(),
              null,
              later,
              Doubts.of(later, later),
              List.of(),
              changes(null, later, true, lineage)));
    }
    return new Comparison(judge(pairs, after), pairs, after.reasons(), before, after);
  }

  private static Pair pair(
      ScenarioReport earlier, @Nullable ScenarioReport later, boolean whole, Lineage lineage) {
    List<String> doubts = new ArrayList<>(Doubts.of(earlier, later));
    List<String> notes = new ArrayList<>();
    if (later != null) {
      // A red finding that has become a warning passes as well as one that is gone.
      BiPredicate<Finding, Finding> stillThere =
          (was, is) -> Sameness.isStillThere(was, is, lineage.hasCause(later, is, was.cause()));
      List<Finding> gone =
          earlier.findings().stream()
              .filter(
                  finding ->
                      finding.harm() != Harm.AUDIT
                          && later.findings().stream()
                              .noneMatch(
                                  other ->
                                      Sameness.onItsLine(finding, earlier.findings())
                                          .anyMatch(twin -> stillThere.test(twin, other))))
              .toList();
      doubts.addAll(lineage.doubts(earlier, later, !gone.isEmpty()));
      notes.addAll(lineage.notes(earlier, later, !gone.isEmpty()));
      SameTest test = new SameTest(earlier, later, gone);
      doubts.addAll(test.doubts);
      doubts.addAll(LostChecks.doubts(earlier, later, gone, stillThere));
      notes.addAll(test.notes);
    }
    return new Pair(
        earlier.label(),
        earlier,
        later,
        doubts,
        notes,
        changes(earlier, later, doubts.isEmpty() && whole, lineage));
  }

  private static @Nullable ScenarioReport takeMatch(
      ScenarioReport earlier, List<ScenarioReport> unmatched, Lineage lineage) {
    ScenarioReport match = null;
    for (Iterator<ScenarioReport> all = unmatched.iterator(); all.hasNext(); ) {
      ScenarioReport other = all.next();

      if (other.target().equals(earlier.target())
          && (lineage.gathers(earlier, other)
              || (match == null && other.title().equals(earlier.title())))) {
        match = match == null ? other : Union.of(match, other);
        all.remove();
      }
    }
    return match;
  }

  private static List<Change> changes(
      @Nullable ScenarioReport before,
      @Nullable ScenarioReport after,
      boolean retested,
      Lineage lineage) {
    List<Finding> earlier = before == null ? List.of() : before.findings();
    List<Finding> later = after == null ? List.of() : after.findings();
    Set<String> stillThere = later.stream().map(Finding::cause).collect(toSet());
    Map<String, Finding> byCause =
        earlier.stream().collect(toMap(Finding::cause, finding -> finding, (first, next) -> first));
    Set<Finding> gone = new LinkedHashSet<>(earlier);
    List<Change> changes = new ArrayList<>();
    for (Finding finding : later) {
      Finding was =
          Optional.ofNullable(byCause.get(finding.cause()))
              .or(
                  () ->
                      earlier.stream()
                          .filter(
                              other ->
                                  lineage.hasCause(requireNonNull(after), finding, other.cause()))
                          .findFirst())
              .orElse(null);
      was =
          was != null
              ? was
              : gone.stream()
                  .filter(
                      other ->
                          !stillThere.contains(other.cause()) && Sameness.isRenamed(other, finding))
                  .findFirst()
                  .orElse(null);
      was = was != null && Sameness.isUncovered(was, finding) ? null : was;
      gone.remove(was);
      changes.add(
          new Change(
              was == null ? Status.NEW : Status.STILL_OPEN,
              finding,
              was == null ? "-" : requireNonNull(before).status(was),
              requireNonNull(after).status(finding)));
    }
    // In a suite one caller of a line stands for the rest, so the others are open while it is.
    List<Finding> open = earlier.stream().filter(finding -> !gone.contains(finding)).toList();
    for (Finding finding : List.copyOf(gone)) {
      if (Sameness.onItsLine(finding, open).findAny().isPresent()) {
        gone.remove(finding);
        String status = requireNonNull(before).status(finding);
        changes.add(new Change(Status.STILL_OPEN, finding, status, status));
      }
    }
    gone.forEach(
        finding ->
            changes.add(
                new Change(
                    retested ? Status.FIXED : Status.NOT_RETESTED,
                    finding,
                    requireNonNull(before).status(finding),
                    "-")));
    return changes.stream().sorted(Comparator.comparing(Change::status)).toList();
  }

  private static Verdict judge(List<Pair> pairs, Report after) {
    Verdict verdict = after.verdict();
    for (Pair pair : pairs) {
      // A looser --fail-on in the later run must not turn an open finding into a pass.
      ScenarioReport before = pair.before();
      ScenarioReport later = pair.after();
      if (before != null
          && later != null
          && ScenarioReport.judge(later.findings(), List.of(), before.coverage().failOn())
              == Verdict.RED) {
        return Verdict.RED;
      }
      if (verdict == Verdict.GREEN && !pair.doubts().isEmpty()) {
        verdict = Verdict.INCONCLUSIVE;
      }
    }
    return verdict;
  }

  public List<Change> changes() {
    return scenarios.stream().flatMap(pair -> pair.changes().stream()).toList();
  }

  public long count(Status status) {
    return changes().stream().filter(change -> change.status() == status).count();
  }
}
