package dev.swaprace.internal.cli;

import dev.swaprace.internal.fuzz.Fuzzer;
import dev.swaprace.internal.inprocess.SearchThread;
import dev.swaprace.internal.linux.Arch;
import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.render.Accepted;
import dev.swaprace.internal.report.Report;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.search.Progress;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Subject;
import dev.swaprace.internal.text.UsageException;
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

  Batch(List<Subject> subjects, Options given, Terminal terminal, boolean fuzz) {
    Arch.requireSupported();
    Arch.requireNative();
    List<Subject> all = new ArrayList<>();
    for (Subject subject : subjects) {
      all.add(subject.with(subject.options().overriddenBy(given)));
      String file = all.get(all.size() - 1).options().path(Option.ACCEPTED);
      if (file != null) {
        accepted.computeIfAbsent(file, path -> Accepted.read(Path.of(path)));
      }
    }
    try (OutputDirectory out = new OutputDirectory(all.get(0).options(), terminal)) {
      out.clear();
      try {
        StreamedInput input = new StreamedInput();
        all.replaceAll(subject -> subject.with(input.inPlace(subject.options())));
      } catch (UsageException e) {
        out.restore();
        throw e;
      }
      try (Interruption interruption = new Interruption()) {
        List<ScenarioReport> reports = new ArrayList<>();
        UsageException mistake = null;
        for (Subject subject : all) {
          try {
            reports.add(
                mistake != null
                    ? subject.unproved(
                        "It did not run, since an earlier scenario was refused. Correct that one.")
                    : interruption.happened()
                        ? subject.unproved(Interruption.REASON)
                        : run(subject, terminal, fuzz));
          } catch (UsageException e) {
            if (reports.isEmpty()) {
              out.restore();
              throw e;
            }
            mistake = e;
            reports.add(subject.unproved(String.valueOf(e.getMessage())));
          }
        }
        terminal.clearProgress();
        // Only a file that covers every scenario can tell which of its ids are stale.
        report = out.noting(acceptedBy(given).apply(Report.of(reports)));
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

  private ScenarioReport run(Subject subject, Terminal terminal, boolean fuzz) {
    Progress progress = terminal.progress(subject.label());
    ScenarioReport result =
        acceptedBy(subject.options())
            .apply(
                SearchThread.run(
                    () ->
                        fuzz || subject.options().has(Option.RUNS)
                            ? Fuzzer.run(subject, progress)
                            : Search.run(subject, progress),
                    () ->
                        subject.unproved(
                            "The target ran past the time-out and cannot be stopped inside this"
                                + " JVM. Make it end, or run it as a command.")));
    Optional.ofNullable(subject.surprise(result))
        .ifPresent(surprise -> surprises.put(subject.label(), surprise));
    return result;
  }
}
