package dev.swaprace.internal.merge;

import dev.swaprace.internal.migration.AcceptedIds;
import dev.swaprace.internal.migration.FormerIds;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.json.Records;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.TextFile;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Hold the findings that a team has accepted, each with its reason. */
public final class Accepted {
  public static final Accepted NONE = new Accepted("", Map.of(), List.of(), "");

  private final String file;
  private final Map<String, String> reasons;
  private final List<AcceptedLine> lines;
  private final String report;

  private Accepted(
      String file, Map<String, String> reasons, List<AcceptedLine> lines, String report) {
    this.lines = lines;
    this.report = report;
    this.file = file;
    this.reasons = reasons;
  }

  /**
   * Read the lines of {@code swaprace accept}, and those of an id and a reason.
   *
   * @throws UsageException naming the file and line of the first mistake
   */
  public static Accepted read(Path file) {
    Map<String, String> reasons = new LinkedHashMap<>();
    List<AcceptedLine> written = new ArrayList<>();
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
        if (!reason.matches("[12]\\s*(#.*)?")) {
          throw new UsageException(
              where + "this Swaprace reads only versions 1 and 2 of the file. Upgrade Swaprace.");
        }
      } else if (AcceptedLine.startsWith(id)) {
        written.add(AcceptedLine.parse(line, where));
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
    return new Accepted(file.toString(), reasons, written, "REPORT.json");
  }

  /** Read the file that the options name, if they do. */
  public static Accepted of(Options options) {
    String path = options.path(Option.ACCEPTED);
    return path == null ? NONE : read(Path.of(path));
  }

  /** Learn where the report goes, for the command that rewrites this file. */
  public Accepted reportedIn(Path out) {
    return new Accepted(file, reasons, lines, out.resolve("report.json").toString());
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
              + ". Check its path, or leave the option out until swaprace accept has written it.",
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
    return reasonFor(AcceptedLine.Kind.CAUSE, finding.spot()).isPresent()
        || reasons.containsKey(finding.id())
        || FormerIds.mayAccept(finding).anyMatch(reasons::containsKey);
  }

  boolean lists(AcceptedLine line) {
    return line.keys().stream().allMatch(key -> reasonFor(line.kind(), key).isPresent());
  }

  private Optional<String> reasonFor(AcceptedLine.Kind kind, String key) {
    return lines.stream()
        .filter(line -> line.kind() == kind && line.keys().contains(key))
        .map(AcceptedLine::reason)
        .findFirst();
  }

  /** Mark the accepted findings and lines, and judge again. */
  public ScenarioReport apply(ScenarioReport scenario) {
    AcceptedIds.Upgraded today = AcceptedIds.upgrade(reasons, scenario, file, report);
    List<Finding> findings =
        scenario.findings().stream()
            .map(
                finding ->
                    Optional.ofNullable(today.reasons().get(finding.id()))
                        .or(() -> reasonFor(AcceptedLine.Kind.CAUSE, finding.spot()))
                        .map(finding::withAccepted)
                        .orElse(finding))
            .toList();
    return withLines(
            findings.equals(scenario.findings())
                ? scenario
                : scenario.with(findings, scenario.reasons()))
        .noting(today.notes());
  }

  private ScenarioReport withLines(ScenarioReport scenario) {
    if (lines.stream().noneMatch(line -> line.kind() == AcceptedLine.Kind.LINE)) {
      return scenario;
    }
    Coverage coverage =
        Records.replace(
            scenario.coverage(),
            Suite.Reached.class,
            site ->
                reasonFor(AcceptedLine.Kind.LINE, site.key())
                    .filter(reason -> site.isMissed())
                    .map(site::acceptedFor)
                    .orElse(site));
    Suite suite = coverage.suite();
    return suite == null
        ? scenario
        : scenario
            .covering(coverage)
            .saying(scenario.typedNotes(), suite.reasonsOfSum(scenario.typedReasons()))
            .judged();
  }

  /** Only a whole run of a project's tests can show that a line accepts nothing. */
  private Stream<AcceptedLine> staleIn(List<ScenarioReport> scenarios) {
    Set<String> keys = new HashSet<>();
    for (ScenarioReport scenario : scenarios) {
      Suite suite = scenario.coverage().suite();
      if (suite == null
          || !scenario.reasons().isEmpty()
          || suite.count(Suite.State.LEFT_OUT) + suite.count(Suite.State.OTHER_SHARD) > 0) {
        return Stream.empty();
      }
      scenario.findings().forEach(finding -> keys.addAll(List.of(finding.spot(), finding.id())));
      suite.sites().stream().filter(Suite.Reached::isUnraced).forEach(site -> keys.add(site.key()));
    }
    return lines.stream().filter(line -> Collections.disjoint(line.keys(), keys));
  }

  /** Mark the accepted findings, judge again, and note each id that matches nothing. */
  public Report apply(Report report) {
    if (reasons.isEmpty() && lines.isEmpty()) {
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
    staleIn(scenarios)
        .forEach(
            line ->
                notes.add(
                    "The accepted "
                        + Words.of(line.kind())
                        + " in "
                        + line.place()
                        + " is not in this run. If it is fixed or was edited, remove its line from "
                        + file
                        + "."));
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
