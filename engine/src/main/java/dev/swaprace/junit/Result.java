package dev.swaprace.junit;

import dev.swaprace.internal.driver.Expectation;
import dev.swaprace.internal.engine.GradleConsole;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import dev.swaprace.model.Verdict;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Hold what a check found. */
public final class Result {
  /** Give what a report says of one finding. */
  public interface Finding {
    /** Give the id that accepted-findings files and replays use. */
    String id();

    Harm harm();

    Severity severity();

    Timing timing();

    /** Say what the target does, as in "deletes a file outside the root". */
    String title();

    /** Give the file and line of the call that did it, as in {@code Cache.java:47}. */
    String site();

    /** Say whether it fails the check: {@code fail-on} covers it, and it is not accepted. */
    boolean fails();
  }

  private record Found(
      String id,
      Harm harm,
      Severity severity,
      Timing timing,
      String title,
      String site,
      boolean fails)
      implements Finding {}

  private final ScenarioReport report;
  private final String text;

  Result(ScenarioReport report, String text) {
    this.report = report;
    this.text = text;
  }

  public Verdict verdict() {
    return report.verdict();
  }

  /** List every finding, the worst first: warnings, audit flags and accepted ones too. */
  public List<Finding> findings() {
    return report.findings().stream()
        .<Finding>map(
            each ->
                new Found(
                    each.id(),
                    each.harm(),
                    each.severity(),
                    each.timing(),
                    each.title(),
                    each.site().label(),
                    each.fails(report.coverage().failOn())))
        .toList();
  }

  /** List the harms of the findings that fail the check. */
  public Set<Harm> harms() {
    Set<Harm> harms = EnumSet.noneOf(Harm.class);
    findings().stream().filter(Finding::fails).forEach(finding -> harms.add(finding.harm()));
    return harms;
  }

  /** Fail, with the findings or the reasons, unless the verdict is green. */
  public void assertGreen() {
    if (verdict() != Verdict.GREEN) {
      throw shown("\n" + text);
    }
  }

  /** Fail unless the verdict is red with this harm, and each cause of that verdict does it. */
  public void assertRed(Harm harm) {
    assertRed(harm, new Harm[0]);
  }

  /** Fail unless the verdict is red with each of these harms, and each cause does one of them. */
  public void assertRed(Harm harm, Harm... more) {
    String surprise =
        new Expectation(EnumSet.of(harm, more), Options.knownIn(report.options()).failFast())
            .missedBy(report);
    if (surprise != null) {
      throw shown(surprise + "\n" + text);
    }
  }

  private static AssertionError shown(String message) {
    GradleConsole.show(message);
    return new AssertionError(message);
  }

  /** Give the report as the console shows it. */
  @Override
  public String toString() {
    return text;
  }
}
