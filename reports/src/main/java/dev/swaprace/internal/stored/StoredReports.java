package dev.swaprace.internal.stored;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.compare.Lineage;
import dev.swaprace.internal.migration.FormerIds;
import dev.swaprace.internal.migration.MapComparison;
import dev.swaprace.internal.migration.ReportUpgrades;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.render.ReportJson;
import java.nio.file.Path;
import java.util.List;

/** Load a report of any release, in today's shape. */
public final class StoredReports {
  private static final class AcrossReleases implements Lineage {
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

  public static Report load(Path file) {
    return ReportUpgrades.upgrade(ReportJson.read(file));
  }

  public static Comparison compare(Path before, Path after) {
    return Comparison.of(load(before), load(after), new AcrossReleases());
  }

  /** List the findings that an id of any release names. */
  public static List<Finding> named(ScenarioReport scenario, String id) {
    return scenario.findings().stream().filter(finding -> FormerIds.hasId(finding, id)).toList();
  }
}
