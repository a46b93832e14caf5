package dev.swaprace.internal.cli;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.inprocess.SearchThread;
import dev.swaprace.model.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Run scenarios one after another, and write their report. Bad input that shows only later loses no
 * result: the report is written first.
 */
final class Batch {
  final Report report;
  final Path json;

  /**
   * Say how each scenario that states its verdict missed it, or one that states none is not green.
   */
  final Map<String, String> surprises = new LinkedHashMap<>();

  private final Map<String, Accepted> accepted = new HashMap<>();

  /** The surprises by the scenarios' own labels, which may hold secrets. */
  private final Map<String, String> missed = new HashMap<>();

  private boolean stopped;

  Batch(List<ScenarioDefinition> definitions, Options given, Terminal terminal, boolean fuzz) {
    Arch.requireSupported();
    Arch.requireNative();
    Provenance provenance = Provenance.of(terminal.command);
    List<ScenarioDefinition> all = new ArrayList<>();
    for (ScenarioDefinition definition : definitions) {
      all.add(definition.with(definition.options().overriddenBy(given).findingAccepted()));
      String file = all.get(all.size() - 1).options().path(Option.ACCEPTED);
      if (file != null) {
        accepted.computeIfAbsent(file, path -> Accepted.read(Path.of(path)));
      }
    }
    try (OutputDirectory out = new OutputDirectory(all.get(0).options(), terminal)) {
      out.clear();
      accepted.replaceAll((file, read) -> read.reportedIn(OutputDirectory.shown(out.path())));
      try {
        StreamedInput input = new StreamedInput();
        all.replaceAll(definition -> definition.with(input.inPlace(definition.options())));
      } catch (UsageException e) {
        out.restore();
        throw e;
      }
      try (Interruption interruption = new Interruption()) {
        List<ScenarioReport> reports = new ArrayList<>();
        UsageException mistake = null;
        for (ScenarioDefinition definition : all) {
          try {
            reports.add(
                mistake != null
                    ? definition.unproved(
                        "It did not run, since an earlier scenario was refused. Correct that one.")
                    : interruption.happened()
                        ? definition.unproved(Interruption.REASON)
                        : stopped
                            ? definition.unproved(
                                "It did not run, since an earlier scenario failed. Leave out"
                                    + " --fail-fast to run all.")
                            : run(definition, terminal, fuzz));
          } catch (UsageException e) {
            if (reports.isEmpty()) {
              out.restore();
              throw e;
            }
            mistake = e;
            reports.add(definition.unproved(String.valueOf(e.getMessage())));
          }
        }
        terminal.clearProgress();
        // Only a file that covers every scenario can tell which of its ids are stale.
        report =
            Withholding.from(
                out.noting(provenance.sign(acceptedBy(given).apply(Report.of(reports)))));
        for (int i = 0; i < all.size(); i++) {
          if (missed.containsKey(all.get(i).label())) {
            surprises.put(report.scenarios().get(i).label(), missed.get(all.get(i).label()));
          }
        }
        json = out.write(report);
        terminal.stopIfInterrupted(interruption, report, json);
        if (mistake != null) {
          throw mistake;
        }
      }
    }
  }

  private Accepted acceptedBy(Options options) {
    return accepted.getOrDefault(options.path(Option.ACCEPTED), Accepted.NONE);
  }

  private ScenarioReport run(ScenarioDefinition definition, Terminal terminal, boolean fuzz) {
    Progress progress = terminal.progress(definition.label(), acceptedBy(definition.options()));
    ScenarioReport result =
        acceptedBy(definition.options())
            .apply(
                SearchThread.run(
                    () ->
                        fuzz || definition.options().has(Option.RUNS)
                            ? Search.fuzz(definition, progress)
                            : Search.run(definition, progress),
                    () ->
                        definition.unproved(
                            "The target ran past the time-out and cannot be stopped inside this"
                                + " JVM. Make it end, or run it as a command.")));
    Optional.ofNullable(definition.surprise(result))
        .ifPresent(surprise -> missed.put(definition.label(), surprise));
    stopped =
        definition.options().failFast()
            && result.verdict() == Verdict.RED
            && missed.containsKey(definition.label());
    return result;
  }
}
