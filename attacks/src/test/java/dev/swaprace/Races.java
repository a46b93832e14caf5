package dev.swaprace;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Search a scenario, and pick its report apart. */
public final class Races {
  private Races() {}

  public static ScenarioDefinition definition(Scenario.Body body, String... options) {
    Scenario scenario = Scenario.of("test", body).with("budget", "5m");
    for (String option : options) {
      scenario =
          scenario.with(
              option.substring(0, option.indexOf('=')), option.substring(option.indexOf('=') + 1));
    }
    return ScenarioDefinition.of(scenario);
  }

  public static ScenarioReport search(Scenario.Body body, String... options) {
    return Search.run(definition(body, options), Progress.NONE);
  }

  public static List<Finding> errors(ScenarioReport report) {
    return report.findings().stream()
        .filter(finding -> finding.severity() == Severity.ERROR)
        .toList();
  }

  /** List the findings but for audit flags, as in "error delete". */
  public static Set<String> harms(ScenarioReport report) {
    return report.findings().stream()
        .filter(finding -> finding.harm() != Harm.AUDIT)
        .map(finding -> Words.of(finding.severity()) + " " + Words.of(finding.harm()))
        .collect(toSet());
  }

  public static void walkAndDelete(Path top) throws IOException {
    try (Stream<Path> tree = Files.walk(top)) {
      for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  public static void writeNoFollow(Path file) throws IOException {
    Files.writeString(
        file, "new", StandardOpenOption.CREATE, StandardOpenOption.WRITE, NOFOLLOW_LINKS);
  }
}
