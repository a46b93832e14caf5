package dev.swaprace.internal.search;

import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.report.Origin;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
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
