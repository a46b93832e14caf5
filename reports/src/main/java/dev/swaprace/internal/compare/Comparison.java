package dev.swaprace.internal.compare;

import dev.swaprace.internal.merge.Union;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Say what became of each finding between two reports.
 *
 * @param verdict red if a failing finding is open or new; green only if no scenario is in doubt
 * @param reasons why the later report as a whole is inconclusive
 */
public record Comparison(Verdict verdict, List<Pair> scenarios, List<String> reasons) {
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
   */
  public record Pair(
      String label,
      @Nullable ScenarioReport before,
      @Nullable ScenarioReport after,
      List<String> doubts,
      List<Change> changes) {}

  /**
   * Hold one finding, in its later form if it has one.
   *
   * @param before what it meant for the earlier run, as in "RED"; "-" if it was not there
   * @param after the same for the later run
   */
  public record Change(Status status, Finding finding, String before, String after) {}

  public static Comparison of(Report before, Report after) {
    List<ScenarioReport> unmatched = new ArrayList<>(after.scenarios());
    List<Pair> pairs = new ArrayList<>();
    for (ScenarioReport earlier : before.scenarios()) {
      ScenarioReport later = takeMatch(earlier, unmatched);
      List<String> doubts = Doubts.of(earlier, later);
      pairs.add(
          new Pair(
              earlier.label(),
              earlier,
              later,
              doubts,
              changes(earlier, later, doubts.isEmpty() && after.reasons().isEmpty())));
    }
    for (ScenarioReport later : unmatched) {
      pairs.add(
          new Pair(
              later.label(), null, later, Doubts.of(later, later), changes(null, later, true)));
    }
    return new Comparison(judge(pairs, after), pairs, after.reasons());
  }

  /** A report that does not tell the checks of one name apart has one scenario for them all. */
  private static @Nullable ScenarioReport takeMatch(
      ScenarioReport earlier, List<ScenarioReport> unmatched) {
    ScenarioReport match = null;
    for (Iterator<ScenarioReport> all = unmatched.iterator(); all.hasNext(); ) {
      ScenarioReport other = all.next();
      boolean oneOfAll =
          earlier.origin().check() == null
              && other.origin().check() != null
              && other.name().equals(earlier.name());
      if (other.target().equals(earlier.target())
          && (oneOfAll || (match == null && other.title().equals(earlier.title())))) {
        match = match == null ? other : Union.of(match, other);
        all.remove();
      }
    }
    return match;
  }

  private static List<Change> changes(
      @Nullable ScenarioReport before, @Nullable ScenarioReport after, boolean retested) {
    Map<String, Change> changes = new LinkedHashMap<>();
    if (before != null) {
      for (Finding finding : before.findings()) {
        changes.put(
            finding.cause(),
            new Change(
                retested ? Status.FIXED : Status.NOT_RETESTED,
                finding,
                before.status(finding),
                "-"));
      }
    }
    if (after != null) {
      for (Finding finding : after.findings()) {
        Change earlier = changes.get(finding.cause());
        changes.put(
            finding.cause(),
            new Change(
                earlier == null ? Status.NEW : Status.STILL_OPEN,
                finding,
                earlier == null ? "-" : earlier.before(),
                after.status(finding)));
      }
    }
    return changes.values().stream().sorted(Comparator.comparing(Change::status)).toList();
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

  public long count(Status status) {
    return scenarios.stream()
        .flatMap(pair -> pair.changes().stream())
        .filter(change -> change.status() == status)
        .count();
  }
}
