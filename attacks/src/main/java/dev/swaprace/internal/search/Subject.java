package dev.swaprace.internal.search;

import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.report.Coverage;
import dev.swaprace.internal.report.Origin;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hold a scenario as the search sees it.
 *
 * @param expected the harm that it must be red with, if it must
 */
public record Subject(
    String name,
    String target,
    Options options,
    Origin origin,
    @Nullable Harm expected,
    Player player) {
  /** Play the scenario once. */
  public interface Player {
    void play(Run run) throws Throwable;
  }

  public Subject with(Options changed) {
    return new Subject(name, target, changed, origin, expected, player);
  }

  public Subject from(Origin changed) {
    return new Subject(name, target, options, changed, expected, player);
  }

  public String label() {
    return target.isEmpty() ? name : name + " [" + target + "]";
  }

  /** Report this scenario as one that has no result, for this reason. */
  public ScenarioReport unproved(String reason) {
    Coverage nothing =
        new Coverage(
            options.has(Option.RUNS) ? Coverage.Mode.FUZZ : Coverage.Mode.SEARCH,
            options.reach(),
            options.number(Option.DEPTH, 2),
            List.of(),
            options.all(Option.TRUST),
            options.failOn(),
            0,
            options.shard().index(),
            options.shard().count(),
            null,
            List.of());
    return new ScenarioReport(
        name,
        target,
        Verdict.INCONCLUSIVE,
        0,
        0,
        List.of(),
        List.of(reason),
        List.of(),
        nothing,
        origin,
        options.toMap());
  }

  /** Say how a result differs from what the scenario should give, or return null if it does not. */
  public @Nullable String surprise(ScenarioReport report) {
    if (expected == null) {
      return report.verdict() == Verdict.GREEN ? null : "It should be green.";
    }
    boolean found =
        report.findings().stream()
            .anyMatch(
                finding -> finding.harm() == expected && finding.fails(report.coverage().failOn()));
    return found ? null : "It should be red with the harm \"" + Words.of(expected) + "\".";
  }
}
