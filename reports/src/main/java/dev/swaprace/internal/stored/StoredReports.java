package dev.swaprace.internal.stored;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.compare.Lineage;
import dev.swaprace.internal.migration.FormerIds;
import dev.swaprace.internal.migration.MapComparison;
import dev.swaprace.internal.migration.ReportUpgrades;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Given;
import dev.swaprace.internal.model.secret.Mask;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.render.ReportJson;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Load a report of any release, in today's shape. */
public final class StoredReports {
  private record AcrossReleases(Predicate<Finding> deleted) implements Lineage {
    @Override
    public boolean isDeleted(Finding finding) {
      return deleted.test(finding);
    }

    @Override
    public boolean hasCause(ScenarioReport after, Finding finding, String cause) {
      return FormerIds.hasCause(after, finding, cause);
    }

    @Override
    public boolean gathers(ScenarioReport before, ScenarioReport after) {
      return MapComparison.gathers(before, after);
    }

    @Override
    public List<String> doubts(ScenarioReport before, ScenarioReport after, boolean findingsGone) {
      return MapComparison.doubts(before, after, findingsGone);
    }

    @Override
    public List<String> notes(ScenarioReport before, ScenarioReport after, boolean findingsGone) {
      return MapComparison.notes(before, after, findingsGone);
    }
  }

  private StoredReports() {}

  /** Load one as it is. A report of format 1 then holds its secrets, which its replay needs. */
  public static Report load(Path file) {
    return ReportUpgrades.upgrade(ReportJson.read(file));
  }

  public static Comparison compare(Path before, Path after) {
    return compare(load(before), load(after), finding -> false);
  }

  /** Also take a way to tell that the code of an earlier finding is no longer there. */
  public static Comparison compare(Report before, Report after, Predicate<Finding> deleted) {
    List<Report> both = withheldAlike(List.of(before, after));
    return Comparison.of(both.get(0), both.get(1), new AcrossReleases(deleted));
  }

  /**
   * Withhold the secrets of reports that are to be compared or merged. An argument that one of them
   * masks is masked in all, even if only the environment of its run showed it to be a secret.
   */
  public static List<Report> withheldAlike(List<Report> reports) {
    List<List<String>> commands =
        reports.stream()
            .flatMap(report -> report.scenarios().stream())
            .map(scenario -> scenario.origin().arguments())
            .distinct()
            .toList();
    Given shown = new Given();
    for (List<String> masked : commands) {
      if (masked.stream().anyMatch(Mask::isIn)) {
        commands.stream()
            .filter(full -> full.size() == masked.size())
            .flatMap(
                full -> Mask.valuesIn(String.join("\0", masked), String.join("\0", full)).stream())
            .flatMap(List::stream)
            .filter(value -> !Mask.isIn(value))
            .forEach(shown::credential);
      }
    }
    return reports.stream().map(report -> Withholding.from(report, shown)).toList();
  }

  /** List the findings that an id of any release names. */
  public static List<Finding> named(ScenarioReport scenario, String id) {
    return scenario.findings().stream().filter(finding -> FormerIds.hasId(finding, id)).toList();
  }
}
