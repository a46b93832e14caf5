package dev.swaprace.junit;

import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.text.Words;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.util.EnumSet;
import java.util.Set;

/** Hold what a check found. */
public final class Result {
  private final ScenarioReport report;
  private final String text;

  Result(ScenarioReport report, String text) {
    this.report = report;
    this.text = text;
  }

  public Verdict verdict() {
    return report.verdict();
  }

  /** List the harms of the findings that fail the check. */
  public Set<Harm> harms() {
    Set<Harm> harms = EnumSet.noneOf(Harm.class);
    report.findings().stream()
        .filter(finding -> finding.fails(report.coverage().failOn()))
        .forEach(finding -> harms.add(finding.harm()));
    return harms;
  }

  /** Fail, with the findings or the reasons, unless the verdict is green. */
  public void assertGreen() {
    if (verdict() != Verdict.GREEN) {
      throw new AssertionError("\n" + text);
    }
  }

  /** Fail unless the verdict is red with this harm. */
  public void assertRed(Harm harm) {
    if (!harms().contains(harm)) {
      throw new AssertionError(
          "It should be red with the harm \"" + Words.of(harm) + "\".\n" + text);
    }
  }

  /** Give the report as the console shows it. */
  @Override
  public String toString() {
    return text;
  }
}
