package dev.swaprace.internal.compare;

import dev.swaprace.internal.merge.Union;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Say what became of each finding between two reports.
 *
 * @param verdict red if a failing finding is open or new; green only if no scenario is in doubt
 * @param reasons why the later report as a whole is inconclusive
 * @param gatesOnNew whether it judges a change, in which a cause that is still open fails nothing
 */
public record Comparison(
    Verdict verdict,
    List<Pair> scenarios,
    List<String> reasons,
    Report before,
    Report after,
    boolean gatesOnNew) {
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
   * @param changes one for each finding
   * @param rows what a reader is shown: one for each cause that fails either run, and one for each
   *     other finding that its report lists
   */
  public record Pair(
      String label,
      @Nullable ScenarioReport before,
      @Nullable ScenarioReport after,
      List<String> doubts,
      List<String> notes,
      List<Change> changes,
      List<Change> rows) {}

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

    /** Say whether it fails the later run, and did not fail the earlier. */
    public boolean isNewlyRed() {
      return after.equals("RED") && !before.equals("RED");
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
      Changes changes = new Changes(null, later, lineage, finding -> true);
      pairs.add(
          new Pair(
              later.label(),
              null,
              later,
              Doubts.of(later, later),
              List.of(),
              changes.ofFindings(),
              changes.rows()));
    }
    return new Comparison(judge(pairs, after), pairs, after.reasons(), before, after, false);
  }

  /** Judge it as a change to a project: only what is new, or is not proved, fails. */
  public Comparison byWhatIsNew() {
    boolean unproved =
        rows().stream().anyMatch(row -> row.isRed() && row.status() == Status.NOT_RETESTED)
            || !after.reasons().isEmpty()
            || after.scenarios().stream().anyMatch(scenario -> !scenario.reasons().isEmpty());
    return new Comparison(
        rows().stream().anyMatch(Change::isNewlyRed)
            ? Verdict.RED
            : unproved ? Verdict.INCONCLUSIVE : Verdict.GREEN,
        scenarios,
        reasons,
        before,
        after,
        true);
  }

  private static Pair pair(
      ScenarioReport earlier, @Nullable ScenarioReport later, boolean whole, Lineage lineage) {
    Retests retests = new Retests(earlier, later, lineage);
    Changes changes =
        new Changes(earlier, later, lineage, finding -> whole && retests.cover(finding));
    List<String> notes = new ArrayList<>(retests.notes);
    if (!earlier.reasons().isEmpty() && changes.rows().stream().anyMatch(Change::isNewlyRed)) {
      notes.add(
          "The earlier run was not whole, so what is listed as new may be older. "
              + earlier.reasons().get(0));
    }
    return new Pair(
        earlier.label(),
        earlier,
        later,
        List.copyOf(retests.doubts),
        notes,
        changes.ofFindings(),
        changes.rows());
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

  public List<Change> rows() {
    return scenarios.stream().flatMap(pair -> pair.rows().stream()).toList();
  }

  public long count(Status status) {
    return changes().stream().filter(change -> change.status() == status).count();
  }
}
