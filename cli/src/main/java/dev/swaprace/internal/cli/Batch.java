package dev.swaprace.internal.cli;

import dev.swaprace.internal.fuzz.Fuzzer;
import dev.swaprace.internal.inprocess.SearchThread;
import dev.swaprace.internal.linux.Arch;
import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.render.Accepted;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.report.Report;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.search.Progress;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Subject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Run scenarios one after another, and write their report. All input is checked before the first
 * starts.
 */
final class Batch {
  final Report report;
  final Path json;

  /**
   * Say how each scenario that states its verdict missed it, or one that states none is not green.
   */
  final Map<String, String> surprises = new LinkedHashMap<>();

  Batch(List<Subject> subjects, Options given, Terminal terminal, boolean fuzz) {
    Arch.requireSupported();
    List<Subject> all =
        subjects.stream()
            .map(subject -> subject.with(subject.options().overriddenBy(given)))
            .toList();
    Path out = all.get(0).options().out("swaprace-report");
    Map<String, Accepted> accepted = new HashMap<>();
    for (Subject subject : all) {
      String file = subject.options().path(Option.ACCEPTED);
      if (file != null) {
        accepted.computeIfAbsent(file, path -> Accepted.read(Path.of(path)));
      }
    }
    ReportFiles.prepare(out);
    List<ScenarioReport> reports = new ArrayList<>();
    for (Subject subject : all) {
      Progress progress = terminal.progress(subject.label());
      ScenarioReport result =
          SearchThread.run(
              () ->
                  fuzz || subject.options().has(Option.RUNS)
                      ? Fuzzer.run(subject, progress)
                      : Search.run(subject, progress),
              () ->
                  Search.inconclusive(
                      subject,
                      "The target ran past the time-out and cannot be stopped inside this JVM. Make"
                          + " it end, or run it as a command."));
      result =
          accepted
              .getOrDefault(subject.options().path(Option.ACCEPTED), Accepted.NONE)
              .apply(result);
      reports.add(result);
      Optional.ofNullable(subject.surprise(result))
          .ifPresent(surprise -> surprises.put(subject.label(), surprise));
    }
    terminal.clearProgress();
    // Only a file that covers every scenario can tell which of its ids are stale.
    report =
        accepted.getOrDefault(given.path(Option.ACCEPTED), Accepted.NONE).apply(Report.of(reports));
    json = shown(ReportFiles.write(report, out));
  }

  static Path shown(Path path) {
    Path here = Path.of("").toAbsolutePath();
    return path.startsWith(here) ? here.relativize(path) : path;
  }
}
