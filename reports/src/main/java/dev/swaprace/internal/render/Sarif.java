package dev.swaprace.internal.render;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.project.SourceTree;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Render SARIF 2.1.0 for GitHub code scanning. */
final class Sarif implements Format {
  @Override
  public String fileName() {
    return "report.sarif";
  }

  @Override
  public String render(Report report, Path reportJson) {
    Map<String, SarifRule> rules = new TreeMap<>();
    Map<String, SourceTree> trees = new HashMap<>();
    List<Object> results = new ArrayList<>();
    for (ScenarioReport scenario : report.scenarios()) {
      Set<String> proved =
          Cause.of(scenario).stream()
              .flatMap(cause -> cause.proved().stream())
              .map(Finding::id)
              .collect(toSet());
      for (Finding finding : scenario.findings()) {
        // GitHub ignores a result's suppressions, and would open an alert for it.
        if (finding.accepted() != null || finding.isMeant() || proved.contains(finding.id())) {
          continue;
        }
        rules.computeIfAbsent(SarifRule.id(finding), id -> new SarifRule(finding)).include(finding);
        results.add(
            result(
                scenario,
                finding,
                trees.computeIfAbsent(scenario.origin().here(), SourceTree::new),
                reportJson));
      }
    }
    List<Object> described = new ArrayList<>();
    for (SarifRule rule : rules.values()) {
      described.add(rule.json());
    }
    Map<String, Object> driver =
        Map.of(
            "name",
            "Swaprace",
            "version",
            Text.printable(report.machine().swaprace()),
            "rules",
            described);
    return Json.write(
        Map.of(
            "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
            "version", "2.1.0",
            "runs",
                List.of(
                    Map.of(
                        "tool",
                        Map.of("driver", driver),
                        "invocations",
                        List.of(invocation(report)),
                        "results",
                        results))));
  }

  /** Say that a run was inconclusive, or its empty list of results would read as a clean bill. */
  private static Map<String, Object> invocation(Report report) {
    List<Object> notifications = new ArrayList<>();
    for (String reason : report.reasons()) {
      notifications.add(Map.of("level", "error", "message", message(reason)));
    }
    for (ScenarioReport scenario : report.scenarios()) {
      for (String reason : SuiteWords.reasons(scenario)) {
        notifications.add(
            Map.of("level", "error", "message", message(scenario.label() + ": " + reason)));
      }
    }
    boolean successful = notifications.isEmpty() && report.verdict() != Verdict.INCONCLUSIVE;
    for (ScenarioReport scenario : report.scenarios()) {
      for (Finding finding : scenario.findings()) {
        if (finding.accepted() != null) {
          notifications.add(
              Map.of(
                  "level",
                  "note",
                  "message",
                  message(
                      scenario.label()
                          + ": "
                          + finding.id()
                          + ", "
                          + Phrases.headline(finding)
                          + " at "
                          + finding.site().label()
                          + ", is accepted: "
                          + finding.accepted())));
        }
      }
    }
    Heading heading = Heading.of(report);
    if (!heading.next().isEmpty()) {
      notifications.add(
          Map.of("level", "warning", "message", message(heading.text() + ": " + heading.next())));
    }
    Map<String, Object> invocation =
        new TreeMap<>(
            Map.of("executionSuccessful", successful, "toolExecutionNotifications", notifications));
    report.madeBy().stream()
        .limit(1)
        .forEach(
            first -> {
              invocation.put("commandLine", Text.printable(RunWords.command(first.command())));
              invocation.put(
                  "properties", Map.of("commit", Text.printable(RunWords.commit(first))));
              if (first.date().matches("[-\\d]{10}T[:\\d]{8}Z")) {
                invocation.put("startTimeUtc", first.date());
              }
            });
    return invocation;
  }

  private static Map<String, Object> result(
      ScenarioReport scenario, Finding finding, SourceTree tree, Path reportJson) {
    SourceTree.Place place = tree.of(finding.site()).orElseGet(() -> tree.of(scenario.origin()));
    Map<String, Object> result = new LinkedHashMap<>();
    result.put("ruleId", SarifRule.id(finding));
    result.put("level", Words.of(finding.severity()));
    result.put(
        "message",
        message(
            scenario.label()
                + " "
                + Phrases.headline(finding)
                + " at "
                + finding.site().label()
                + ". Needs: "
                + finding.needs()
                + ". Fix: "
                + Fixes.words(finding.fix())
                + ". "
                + Replay.label(scenario)
                + ": "
                + Replay.command(scenario, finding, reportJson)));
    result.put("locations", List.of(Map.of("physicalLocation", physical(place))));
    // GitHub computes its own primaryLocationLineHash, and warns of any other.
    result.put("partialFingerprints", Map.of("swaprace/v1", finding.id()));
    List<Object> steps = new ArrayList<>();
    for (Example.Event event : finding.example().timeline()) {
      String actor = event.part() == Example.Part.MOVE ? "attacker" : Words.of(event.part());
      String text =
          actor
              + ": "
              + event.verb()
              + " "
              + event.subject()
              + (event.effect().isEmpty() ? "" : ", " + event.effect());
      steps.add(
          Map.of(
              "location",
              Map.of(
                  "physicalLocation",
                  physical(tree.of(event.site()).orElse(place)),
                  "message",
                  message(text))));
    }
    if (!steps.isEmpty()) {
      result.put("codeFlows", List.of(Map.of("threadFlows", List.of(Map.of("locations", steps)))));
    }

    return result;
  }

  private static Map<String, Object> physical(SourceTree.Place place) {
    StringBuilder uri = new StringBuilder();
    for (byte b : Bytes.encode(place.path())) {
      boolean plain = b > 0 && (Character.isLetterOrDigit(b) || "/-._~".indexOf(b) >= 0);
      uri.append(
          plain ? Character.toString(b) : "%" + HexFormat.of().withUpperCase().toHexDigits(b));
    }
    return Map.of(
        "artifactLocation", Map.of("uri", uri.toString(), "uriBaseId", "%SRCROOT%"),
        "region", Map.of("startLine", Math.max(1, place.line())));
  }

  private static Map<String, String> message(String raw) {
    return Map.of("text", escape(raw));
  }

  /** Escape what SARIF reads as a link or a placeholder. */
  static String escape(String raw) {
    return Text.printable(raw)
        .replace("\\", "\\\\")
        .replace("[", "\\[")
        .replace("]", "\\]")
        .replace("{", "{{")
        .replace("}", "}}");
  }
}
