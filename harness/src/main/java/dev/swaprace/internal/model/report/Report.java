package dev.swaprace.internal.model.report;

import dev.swaprace.model.Verdict;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hold all that one invocation found. Strings in it are raw: whoever shows one escapes it.
 *
 * @param reasons why the whole is inconclusive, beyond what its scenarios say
 * @param invocations one, or after a merge one for each part; null until the report is signed
 */
public record Report(
    int formatVersion,
    Verdict verdict,
    Machine machine,
    List<ScenarioReport> scenarios,
    List<String> notes,
    List<String> reasons,
    @Nullable List<Invocation> invocations) {
  public static final int FORMAT_VERSION = 2;

  public static Report of(List<ScenarioReport> scenarios) {
    return of(Machine.current(), scenarios, List.of(), List.of());
  }

  public static Report of(
      Machine machine, List<ScenarioReport> scenarios, List<String> notes, List<String> reasons) {
    Verdict verdict =
        reasons.isEmpty() && !scenarios.isEmpty() ? Verdict.GREEN : Verdict.INCONCLUSIVE;
    for (ScenarioReport scenario : scenarios) {
      if (verdict != Verdict.RED && scenario.verdict() != Verdict.GREEN) {
        verdict = scenario.verdict();
      }
    }
    return new Report(FORMAT_VERSION, verdict, machine, scenarios, notes, reasons, null);
  }

  /** Replace the scenarios and the notes, and judge again. */
  public Report with(List<ScenarioReport> newScenarios, List<String> newNotes) {
    return of(machine, newScenarios, newNotes, reasons).madeBy(madeBy());
  }

  public Report madeBy(List<Invocation> all) {
    return new Report(
        formatVersion, verdict, machine, scenarios, notes, reasons, all.isEmpty() ? null : all);
  }

  /** List the invocations that are known. */
  public List<Invocation> madeBy() {
    return invocations == null ? List.of() : invocations;
  }
}
