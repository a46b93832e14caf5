package dev.swaprace.internal.render;

import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.util.List;

/**
 * Say in a word or two what a result is. A run that attacked nothing, or only its part of a search,
 * has the verdict green but must not read so.
 *
 * @param state what its sign and colour go by
 * @param next what to do for a verdict that covers the code; or empty
 */
public record Heading(String state, String text, String next) {
  private static final Heading AUDIT =
      new Heading(
          "AUDIT",
          "AUDIT ONLY",
          "Nothing was attacked, so this does not show that the code is safe. Race it with"
              + " \"swaprace test\" or \"swaprace check\".");

  private static Heading of(Verdict verdict) {
    return new Heading(verdict.name(), verdict.name(), "");
  }

  public static Heading of(ScenarioReport scenario) {
    Coverage coverage = scenario.coverage();
    if (scenario.verdict() != Verdict.GREEN) {
      return of(scenario.verdict());
    }
    if (coverage.shards() > 1) {
      return new Heading(
          "SHARD",
          "SHARD " + coverage.shard() + " OF " + coverage.shards() + " ONLY",
          "Another shard may hold a race. Run all "
              + coverage.shards()
              + ", and merge their reports with \"swaprace report\".");
    }
    return coverage.mode() == Coverage.Mode.AUDIT ? AUDIT : of(Verdict.GREEN);
  }

  public static Heading of(Report report) {
    return of(report.verdict(), report);
  }

  /** Head a verdict that rests on a report. */
  static Heading of(Verdict verdict, Report report) {
    if (verdict != Verdict.GREEN) {
      return of(verdict);
    }
    List<Heading> all = report.scenarios().stream().map(Heading::of).toList();
    return all.stream()
        .filter(heading -> heading.state.equals("SHARD"))
        .findFirst()
        .orElse(all.stream().allMatch(AUDIT::equals) ? AUDIT : of(verdict));
  }

  /** Give a sign that tells a verdict or a status apart without its colour. */
  static String sign(String state) {
    return switch (state) {
      case "GREEN", "FIXED" -> "✓";
      case "RED", "STILL OPEN", "NEW" -> "✕";
      case "WARNING", "AUDIT" -> "!";
      case "ACCEPTED", "ALLOWED" -> "=";
      case "SHARD" -> "◔";
      case "GONE", "ABSENT" -> "–";
      default -> "?";
    };
  }
}
