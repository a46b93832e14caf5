package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compare a result with the harms that it should have. With none it should be green. One race often
 * does several harms, so any one of a cause's stands for the rest.
 *
 * @param failsFast whether the search was told to stop once it had them
 */
public record Expectation(Set<Harm> harms, boolean failsFast) {
  /** Say how a result differs from it, or return null if it does not. */
  public @Nullable String missedBy(ScenarioReport report) {
    if (harms.isEmpty()) {
      return report.verdict() == Verdict.GREEN ? null : "It should be green.";
    }
    for (Harm harm : harms) {
      if (failing(report.findings(), report).noneMatch(finding -> finding.harm() == harm)) {
        return "It should be red with the harm \"" + Words.of(harm) + "\".";
      }
    }
    List<Finding> expected =
        failing(report.findings(), report)
            .filter(finding -> harms.contains(finding.harm()))
            .toList();
    String others =
        Cause.of(report).stream()
            .map(Cause::findings)
            .filter(
                cause -> failing(cause, report).noneMatch(finding -> isAmong(expected, finding)))
            .flatMap(cause -> failing(cause, report).limit(1))
            .map(finding -> "\"" + Words.of(finding.harm()) + "\" at " + finding.site().label())
            .distinct()
            .collect(joining(", "));
    if (!others.isEmpty()) {
      return "It is also red for another cause, with the harm "
          + others
          + ". Fix that, or expect that harm too.";
    }
    return report.reasons().isEmpty() || failsFast
        ? null
        : "It has the expected harm, but another may have been missed. " + report.reasons().get(0);
  }

  /** With no line to go by, what one program does to one entry may all be one race. */
  private static boolean isAmong(List<Finding> expected, Finding finding) {
    return expected.stream()
        .anyMatch(
            known ->
                known.harm() == finding.harm()
                    || (known.isOfOneEntry()
                        && known.coveredEntries().equals(finding.coveredEntries())
                        && program(known).equals(program(finding))));
  }

  private static String program(Finding finding) {
    Site.Command command = finding.site().command();
    return command == null ? "" : command.program();
  }

  private static Stream<Finding> failing(List<Finding> findings, ScenarioReport report) {
    return findings.stream().filter(finding -> finding.fails(report.coverage().failOn()));
  }
}
