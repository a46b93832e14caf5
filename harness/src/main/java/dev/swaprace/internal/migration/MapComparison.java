package dev.swaprace.internal.migration;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compare with a report of release 3eff070, which shows its clean run only in its map and notes,
 * and has one scenario for all the checks of one name.
 */
public final class MapComparison {
  private static final String NOTE =
      "One report does not record its fixture and its work, so only the names in their maps were"
          + " compared. Run that version again for a full comparison.";

  private static final Pattern CHECK = Pattern.compile("start|l?(stat|access|readlink|realpath)");

  private MapComparison() {}

  /** Say whether a scenario holds a later one among other checks. */
  public static boolean gathers(ScenarioReport before, ScenarioReport after) {
    return before.origin().check() == null
        && after.origin().check() != null
        && after.name().equals(before.name());
  }

  /** Say why the later run proves less, if either does not record its clean run. */
  public static List<String> doubts(
      ScenarioReport before, ScenarioReport after, boolean findingsGone) {
    List<String> doubts = new ArrayList<>();
    if (!lacksCleanRun(before, after)) {
      return doubts;
    }
    if (before.coverage().mode() == Coverage.Mode.SCRIPTED
        && after.coverage().mode() == Coverage.Mode.SCRIPTED) {
      List<String> dropped = new ArrayList<>(swapped(before.coverage()));
      dropped.removeAll(swapped(after.coverage()));
      if (!dropped.isEmpty()) {
        doubts.add("no longer swapped: " + String.join(", ", dropped));
      }
    }
    if (!goesByMaps(before, after, findingsGone)) {
      return doubts;
    }
    Set<String> later = used(after).collect(toSet());
    List<String> lost = used(before).filter(name -> !later.contains(name)).distinct().toList();
    if (!lost.isEmpty() && after.coverage().map().size() < Coverage.MAX_ROWS) {
      doubts.add(
          "has another fixture or does less work: with no attack, the target no longer uses "
              + Text.few(lost)
              + ". Make it do the same job on the same files");
    }
    if (after.trustsRootPath()
        && !before.trustsRootPath()
        && before.coverage().reach().compareTo(Reach.ROOT) >= 0) {
      doubts.add(CleanRun.newTrust(EntryName.ROOT));
    }
    return doubts;
  }

  public static List<String> notes(
      ScenarioReport before, ScenarioReport after, boolean findingsGone) {
    return goesByMaps(before, after, findingsGone) ? List.of(NOTE) : List.of();
  }

  private static boolean goesByMaps(
      ScenarioReport before, ScenarioReport after, boolean findingsGone) {
    return findingsGone && after.reasons().isEmpty() && lacksCleanRun(before, after);
  }

  private static boolean lacksCleanRun(ScenarioReport before, ScenarioReport after) {
    return (before.coverage().clean() == null || after.coverage().clean() == null)
        && (before.coverage().suite() == null || after.coverage().suite() == null);
  }

  /** List the entries that a script swapped. */
  private static List<String> swapped(Coverage coverage) {
    return coverage.map().stream()
        .flatMap(row -> row.cells().stream())
        .filter(cell -> cell.planned() > 0 && !Names.varies(cell.entry()))
        .map(cell -> cell.entry().heading())
        .distinct()
        .toList();
  }

  /** List the entries that were more than looked at, but for temp files. */
  private static Stream<String> used(ScenarioReport scenario) {
    List<Coverage.Row> rows = scenario.coverage().map();
    Set<String> passedOn =
        rows.stream()
            .filter(row -> row.names().contains(" -> "))
            .map(row -> row.names().split(" -> ", -1)[0])
            .collect(toSet());
    return rows.stream()
        .filter(row -> !CHECK.matcher(row.verb()).matches())
        .map(row -> row.names().replaceFirst("(?s).* -> ", ""))
        .filter(name -> !name.contains("<") && !passedOn.contains(name));
  }
}
