package dev.swaprace.internal.merge;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Choose what of a report is to be accepted. */
public final class Acceptable {
  private final Report report;
  private final Accepted already;
  private final String reason;

  /** Take what is accepted by now, and the reason for whatever is chosen. */
  public Acceptable(Report report, Accepted already, String reason) {
    this.report = report;
    this.already = already;
    this.reason = reason;
  }

  /** Choose each cause that fails the run, and each line that cannot be raced. */
  public List<AcceptedLine> all() {
    List<AcceptedLine> lines = new ArrayList<>();
    for (ScenarioReport scenario : report.scenarios()) {
      failing(scenario).forEach(cause -> lines.addAll(accepting(scenario, cause)));
      if (isOtherwiseWhole(scenario)) {
        unraced(scenario).forEach(line -> lines.addAll(accepting(scenario, line)));
      }
    }
    return lines;
  }

  /** Say why {@link #all} leaves some unraced lines out, if it does. */
  public Optional<String> whyLinesStay() {
    return report.scenarios().stream()
        .filter(scenario -> !isOtherwiseWhole(scenario) && !unraced(scenario).isEmpty())
        .findFirst()
        .map(
            scenario ->
                "The lines that were not raced are not accepted, since a whole run may race them. "
                    + scenario.reasons().get(0));
  }

  private static boolean isOtherwiseWhole(ScenarioReport scenario) {
    return scenario.typedReasons().stream().allMatch(why -> why.topic() == Note.Topic.LINES_MISSED);
  }

  /**
   * Choose a cause by its number, a finding's id or its line, or a line that was not raced.
   *
   * @throws UsageException if the report has no such thing, or several
   */
  public List<AcceptedLine> named(String name) {
    List<List<AcceptedLine>> found = new ArrayList<>();
    for (ScenarioReport scenario : report.scenarios()) {
      List<Cause> causes = Cause.of(scenario);

      for (int index = 0; index < causes.size(); index++) {
        Cause cause = causes.get(index);
        if (cause.findings().stream().map(Finding::id).anyMatch(name::equalsIgnoreCase)
            || (cause.lead().fails(scenario.coverage().failOn())
                && (name.equals(Integer.toString(index + 1))
                    || name.equals(cause.use().label())))) {
          found.add(accepting(scenario, cause));
        }
      }
      unraced(scenario).stream()
          .filter(line -> ("/" + line).endsWith("/" + name))
          .forEach(line -> found.add(accepting(scenario, line)));
    }
    if (found.size() != 1) {
      throw new UsageException(
          (found.isEmpty()
                  ? "The last report has no cause and no unraced line \""
                  : "The last report has several things that go by \"")
              + name
              + "\". "
              + choices());
    }
    return found.get(0);
  }

  private String choices() {
    List<String> names =
        report.scenarios().stream()
            .flatMap(
                scenario ->
                    Stream.concat(
                        failing(scenario).stream()
                            .map(cause -> cause.lead().id() + " (" + cause.use().label() + ")"),
                        unraced(scenario).stream()))
            .toList();
    return names.isEmpty() ? "Nothing in it fails." : "Name one of: " + Text.few(names) + ".";
  }

  private static List<Cause> failing(ScenarioReport scenario) {
    return Cause.of(scenario).stream()
        .filter(cause -> cause.lead().fails(scenario.coverage().failOn()))
        .toList();
  }

  private static List<String> unraced(ScenarioReport scenario) {
    return Stream.ofNullable(scenario.coverage().suite())
        .flatMap(suite -> suite.lines().stream())
        .filter(Suite.Reached::isMissed)
        .map(Suite.Reached::line)
        .toList();
  }

  private List<AcceptedLine> accepting(ScenarioReport scenario, Cause cause) {
    return unlessListed(AcceptedLine.of(cause, scenario.coverage().failOn(), reason));
  }

  private List<AcceptedLine> accepting(ScenarioReport scenario, String line) {
    List<Suite.Reached> sites =
        requireNonNull(scenario.coverage().suite()).sites().stream()
            .filter(site -> site.line().equals(line) && site.isMissed())
            .toList();
    if (sites.get(0).key().isEmpty()) {
      throw new UsageException(
          "An older Swaprace wrote the report, so its lines cannot be accepted. Run swaprace test"
              + " again.");
    }
    return unlessListed(AcceptedLine.of(sites, reason));
  }

  private List<AcceptedLine> unlessListed(AcceptedLine line) {
    return already.lists(line) ? List.of() : List.of(line);
  }
}
