package dev.swaprace.internal.engine;

import dev.swaprace.internal.fuzz.Fuzzer;
import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.render.Accepted;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.render.ReportJson;
import dev.swaprace.internal.report.Finding;
import dev.swaprace.internal.report.ScenarioReport;
import dev.swaprace.internal.search.Progress;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Subject;
import dev.swaprace.internal.text.UnsupportedSystemException;
import dev.swaprace.internal.text.UsageException;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/**
 * Run scenarios for a test framework: apply its settings, choose search, fuzzer or replay, and keep
 * the reports.
 */
public final class Examiner {
  private static final String SAVED = "src/test/resources/swaprace";

  private final Settings settings;
  private final Options defaults;
  private final Path out;
  private final List<ScenarioReport> reports = new ArrayList<>();

  public Examiner(Settings settings) {
    this.settings = settings;
    defaults = settings.options();
    out =
        defaults.out(
            Stream.of("target", "build")
                    .filter(name -> new File(name).isDirectory())
                    .findFirst()
                    .map(name -> name + "/")
                    .orElse("")
                + "swaprace-report");
  }

  public ScenarioReport examine(Subject given) {
    // The parameters runs and seed tune the tests that fuzz. They turn no search into a sample.
    boolean fuzzes = given.options().has(Option.RUNS);
    Options options = defaults.overriddenBy(given.options());
    for (Option option : List.of(Option.RUNS, Option.SEED)) {
      options = defaults.has(option) ? options.with(option, defaults.text(option, "")) : options;
    }
    options = fuzzes ? options : options.without(Option.RUNS, Option.SEED);
    if (!options.has(Option.SAVED)
        && (options.isOn(Option.SAVE, false) || new File(SAVED).isDirectory())) {
      options = options.with(Option.SAVED, SAVED);
    }
    Subject subject = given.with(options);
    String acceptedFile = options.path(Option.ACCEPTED);
    Accepted accepted = acceptedFile == null ? Accepted.NONE : Accepted.read(Path.of(acceptedFile));
    ReportFiles.prepare(out);
    try {
      Finding replayed = settings.get("replay").map(id -> finding(subject, id)).orElse(null);
      return record(
          accepted.apply(
              replayed != null
                  ? Search.replay(subject, replayed, 1)
                  : fuzzes
                      ? Fuzzer.run(subject, Progress.NONE)
                      : Search.run(subject, Progress.NONE)));
    } catch (UnsupportedSystemException e) {
      if (settings.get("unsupported").filter("skip"::equalsIgnoreCase).isPresent()) {
        throw new TestAbortedException(e.getMessage());
      }
      throw new UnsupportedSystemException(
          e.getMessage() + " To skip race tests on such a system, set swaprace.unsupported=skip.");
    }
  }

  private Finding finding(Subject subject, String id) {
    return ReportJson.read(out.resolve("report.json")).scenarios().stream()
        .filter(scenario -> scenario.label().equals(subject.label()))
        .flatMap(scenario -> scenario.findings().stream())
        .filter(finding -> finding.id().equals(id.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                new UsageException(
                    out.resolve("report.json")
                        + " has no finding "
                        + id
                        + " for "
                        + subject.label()
                        + ". Select only its test, or drop swaprace.replay."));
  }

  synchronized ScenarioReport record(ScenarioReport report) {
    reports.add(report);
    return report;
  }

  public String describe(ScenarioReport report) {
    return Console.render(report, out.resolve("report.json"));
  }

  /** Write the reports, unless this was a replay, which reads them. */
  public synchronized void publish() {
    if (!reports.isEmpty() && settings.get("replay").isEmpty()) {
      BuildReport.add(reports, out);
    }
  }
}
