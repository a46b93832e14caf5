package dev.swaprace.internal.suite;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.LineKeys;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.targets.suite.Survey;
import java.util.Comparator;
import java.util.List;

/** Say what became of each site that the tests reached, and why it was not raced. */
final class SiteOutcomes {
  /**
   * Hold what became of one.
   *
   * @param test the one that raced it, or else one that reaches it; or empty
   */
  record Outcome(Suite.State state, String test, String reason) {
    static Outcome notRaced(Candidate candidate, String reason) {
      return new Outcome(
          Suite.State.NOT_RACED, candidate.isNoTests() ? "" : candidate.test.name(), reason);
    }
  }

  private final Survey survey;
  private final Scope scope;
  private final Selection selection;
  private final boolean failedFast;
  private final LineKeys keys = new LineKeys();

  SiteOutcomes(Survey survey, Scope scope, Selection selection, boolean failedFast) {
    this.failedFast = failedFast;
    this.survey = survey;
    this.scope = scope;
    this.selection = selection;
  }

  List<Suite.Reached> all() {
    return survey.sites().entrySet().stream()
        .map(site -> reached(site.getKey(), site.getValue()))
        .sorted(
            Comparator.comparing(Suite.Reached::state)
                .thenComparing(site -> site.label().replaceFirst(":\\d+$", ""))
                .thenComparing(site -> site.label().length())
                .thenComparing(Suite.Reached::label))
        .toList();
  }

  private Suite.Reached reached(String key, Site site) {
    List<String> lines =
        site.frames().stream().filter(frame -> frame.owner() == null).map(Frame::label).toList();
    Outcome outcome =
        scope.whyNot(site).or(() -> selection.outcome(key)).orElseGet(() -> inNoEpisode(key));
    return new Suite.Reached(
        key,
        lines.get(0) + (site.command() == null ? "" : " " + site.operation()),
        survey.lineOf(site),
        !survey.needsRacing(key),
        lines.subList(1, lines.size()),
        outcome.state(),
        outcome.test(),
        failedFast ? Unraced.afterFailingFast(outcome.reason()) : outcome.reason(),
        keys.of(site),
        site.frames().stream()
            .filter(frame -> frame.owner() == null)
            .map(Frame::stableMethod)
            .toList(),
        "");
  }

  private Outcome inNoEpisode(String site) {
    if (!survey.needsRacing(site)) {
      return new Outcome(
          Suite.State.ELSEWHERE, "", "It only looks at a file, and needs no racing.");
    }
    return switch (survey.apart(site)) {
      case NO_TEST ->
          new Outcome(
              Suite.State.ELSEWHERE,
              "",
              "It ran in a step of the build, in a doctest of Rust, or in a process that does not"
                  + " pass or reach it when it runs again by itself. Call it from a test that"
                  + " passes alone.");
      case AT_EXIT ->
          new Outcome(
              Suite.State.ELSEWHERE,
              "",
              "It uses deleteOnExit, which deletes by path when the JVM ends, where no move can be"
                  + " made. Delete the file as soon as the work on it is done.");
      case AT_EXIT_PROTECTED ->
          new Outcome(
              Suite.State.PRIVATE,
              "",
              "At the exit it deletes a name directly in the temp directory, which follows no"
                  + " link.");
    };
  }
}
