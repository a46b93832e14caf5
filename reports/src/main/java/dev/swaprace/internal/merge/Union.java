package dev.swaprace.internal.merge;

import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.model.Verdict;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Put together results of one name, such as the rounds of a property, so that none is lost. */
public final class Union {
  private Union() {}

  /**
   * Keep every finding, reason and note. The coverage is that of the one with the worst verdict.
   */
  public static ScenarioReport of(ScenarioReport first, ScenarioReport second) {
    ScenarioReport shown =
        first.verdict() != Verdict.RED && second.verdict() == Verdict.RED ? second : first;
    Map<String, Finding> findings = new LinkedHashMap<>();
    for (ScenarioReport part : List.of(first, second)) {
      part.findings()
          .forEach(
              finding ->
                  findings.merge(
                      finding.cause(),
                      finding,
                      (kept, next) ->
                          next.severity().compareTo(kept.severity()) < 0 ? next : kept));
    }
    List<Finding> all = findings.values().stream().sorted(Finding.WORST_FIRST).toList();
    CleanRun one = first.coverage().clean();
    CleanRun other = second.coverage().clean();
    List<String> reasons = both(first.reasons(), second.reasons());
    Verdict verdict =
        shown.verdict() == Verdict.RED
            ? Verdict.RED
            : ScenarioReport.judge(all, reasons, shown.coverage().failOn());
    return new ScenarioReport(
        shown.name(),
        shown.target(),
        verdict,
        shown.calls(),
        shown.schedules(),
        both(first.notes(), second.notes()),
        reasons,
        all,
        shown.coverage().with(one == null ? other : other == null ? one : one.and(other)),
        shown.origin(),
        shown.options(),
        both(first.topics(), second.topics()));
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
