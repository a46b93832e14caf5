package dev.swaprace.internal.compare;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compare with a report of release 3eff070, which shows its clean run only in its map and notes.
 */
final class OlderReport {
  static final String NOTE =
      "One report does not record its fixture and its work, so only the names in their maps were"
          + " compared. Run that version again for a full comparison.";

  private static final Pattern CHECK = Pattern.compile("start|l?(stat|access|readlink|realpath)");

  private OlderReport() {}

  static List<String> doubts(ScenarioReport before, ScenarioReport after) {
    List<String> doubts = new ArrayList<>();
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
      doubts.add(newTrust(EntryName.ROOT));
    }
    return doubts;
  }

  static String newTrust(EntryName entry) {
    return "trusts its root more: the target now works through a link at "
        + entry.inFull()
        + ", which it refused before, so swaps there no longer count. Restore that check, or give"
        + " both runs --strict-root";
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
