package dev.swaprace.internal.compare;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Find races that are gone only because the check is: the same harm now needs no race. */
final class LostChecks {
  private LostChecks() {}

  static List<String> doubts(
      ScenarioReport before,
      ScenarioReport after,
      List<Finding> gone,
      BiPredicate<Finding, Finding> stillThere) {
    List<Finding> newlyPlanted =
        errors(after.findings(), Timing.PLANTED)
            .filter(
                is ->
                    errors(before.findings(), Timing.PLANTED)
                        .noneMatch(was -> stillThere.test(was, is)))
            .toList();
    Set<EntryName> earlier = followed(before);
    Set<EntryName> later = followed(after);
    return errors(gone, Timing.RACE)
        .filter(
            race ->
                newlyPlanted.stream().anyMatch(is -> Sameness.isSameHarmAndPlace(race, is))
                    || moved(race)
                        .anyMatch(entry -> later.contains(entry) && !earlier.contains(entry)))
        .map(
            race ->
                "the code has lost a check: a link that is there from the start now does the harm"
                    + " that took a race at "
                    + race.site().label()
                    + ". Refuse that link")
        .distinct()
        .toList();
  }

  private static Stream<Finding> errors(List<Finding> findings, Timing timing) {
    return findings.stream()
        .filter(finding -> finding.severity() == Severity.ERROR && finding.timing() == timing);
  }

  private static Stream<EntryName> moved(Finding finding) {
    return finding.example().schedule().actions().stream().map(Schedule.Action::entry);
  }

  private static Set<EntryName> followed(ScenarioReport scenario) {
    return Stream.concat(
            scenario.coverage().followsLinksAt().stream(),
            Stream.ofNullable(scenario.coverage().suite())
                .flatMap(suite -> suite.episodes().stream())
                .flatMap(episode -> episode.followsLinksAt().stream()))
        .collect(Collectors.toSet());
  }
}
