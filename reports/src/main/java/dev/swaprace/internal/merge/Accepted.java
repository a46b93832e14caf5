package dev.swaprace.internal.merge;

import dev.swaprace.internal.migration.AcceptedIds;
import dev.swaprace.internal.migration.FormerIds;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.TextFile;
import dev.swaprace.internal.system.text.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Hold the findings that a team has accepted, each with its reason. */
public final class Accepted {
  public static final Accepted NONE = new Accepted("", Map.of(), "");

  private final String file;
  private final Map<String, String> reasons;
  private final String report;

  private Accepted(String file, Map<String, String> reasons, String report) {
    this.report = report;
    this.file = file;
    this.reasons = reasons;
  }

  /**
   * Read lines of an id and a reason.
   *
   * @throws UsageException naming the file and line of the first mistake
   */
  public static Accepted read(Path file) {
    Map<String, String> reasons = new LinkedHashMap<>();
    List<String> lines = lines(file);
    for (int i = 0; i < lines.size(); i++) {
      // Text that was copied from a page may have no-break spaces.
      String line = lines.get(i).replace('\u00A0', ' ').strip();
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String where = file + ":" + (i + 1) + ": ";
      String[] words = line.split("\\s+", 2);
      String id = words[0].toLowerCase(Locale.ROOT);
      String reason = words.length > 1 ? words[1] : "";
      if (id.equals("version")) {
        if (!reason.matches("1\\s*(#.*)?")) {
          throw new UsageException(
              where
                  + "this Swaprace reads only version 1 of the file. Upgrade Swaprace, or write"
                  + " \"version 1\".");
        }
      } else if (!id.matches("[0-9a-f]{8}")) {
        throw new UsageException(
            where
                + "\""
                + words[0]
                + "\" is not a finding's id. Start the line with the 8 hex digits from the report,"
                + " then give the reason.");
      } else if (reason.matches("[#\\s]*")) {
        throw new UsageException(
            where + id + " has no reason. Say after the id why the finding is acceptable.");
      } else if (reasons.put(id, reason) != null) {
        throw new UsageException(where + id + " is listed twice. Keep one line for it.");
      }
    }
    return new Accepted(file.toString(), reasons, "REPORT.json");
  }

  /** Read the file that the options name, if they do. */
  public static Accepted of(Options options) {
    String path = options.path(Option.ACCEPTED);
    return path == null ? NONE : read(Path.of(path));
  }

  /** Learn where the report goes, for the command that rewrites this file. */
  public Accepted reportedIn(Path out) {
    return new Accepted(file, reasons, out.resolve("report.json").toString());
  }

  private static List<String> lines(Path file) {
    try {
      return TextFile.decodeLeniently(file, Files.readAllBytes(file)).lines().toList();
    } catch (IOException e) {
      throw new UsageException(
          "Cannot read the accepted-findings file "
              + file
              + ": "
              + FileErrors.describe(e)
              + ". Name a text file with a line \"ID REASON\" for each finding.",
          e);
    }
  }

  /** Give a file's text with today's ids in the place of each older one that the reports know. */
  public static AcceptedIds.Rewritten migrate(Path file, List<Report> reports) {
    Accepted unusedButChecked = read(file);
    return AcceptedIds.rewrite(lines(file), reports);
  }

  /** Say whether a finding is listed, by today's id or an older one. */
  public boolean lists(Finding finding) {
    return reasons.containsKey(finding.id())
        || FormerIds.mayAccept(finding).anyMatch(reasons::containsKey);
  }

  /** Mark the accepted findings, and judge again. */
  public ScenarioReport apply(ScenarioReport scenario) {
    AcceptedIds.Upgraded today = AcceptedIds.upgrade(reasons, scenario, file, report);
    Map<String, String> accepted = today.reasons();
    List<Finding> findings =
        scenario.findings().stream()
            .map(
                finding ->
                    accepted.containsKey(finding.id())
                        ? finding.withAccepted(accepted.get(finding.id()))
                        : finding)
            .toList();
    return (findings.equals(scenario.findings())
            ? scenario
            : scenario.with(findings, scenario.reasons()))
        .noting(today.notes());
  }

  /** Mark the accepted findings, judge again, and note each id that matches nothing. */
  public Report apply(Report report) {
    if (reasons.isEmpty()) {
      return report;
    }
    List<ScenarioReport> scenarios = new ArrayList<>();
    Set<String> stale = new LinkedHashSet<>(reasons.keySet());
    for (ScenarioReport scenario : report.scenarios()) {
      scenarios.add(apply(scenario));
      ids(scenario).forEach(stale::remove);
    }
    Set<String> notes = new LinkedHashSet<>(report.notes());
    for (String id : stale) {
      notes.add(
          stalePrefix(id)
              + "no finding of this run has that id. If it is fixed, remove its line from "
              + file
              + ".");
    }
    return report.with(scenarios, List.copyOf(notes));
  }

  /** List the ids that accept some finding of a scenario. */
  static Stream<String> ids(ScenarioReport scenario) {
    return Stream.concat(
        scenario.findings().stream().map(Finding::id),
        FormerIds.covered(scenario).keySet().stream());
  }

  /** Start the note on a stale id. A merge drops that note if another shard has the finding. */
  static String stalePrefix(String id) {
    return "The accepted finding " + id + " is stale: ";
  }
}
