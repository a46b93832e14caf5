package dev.swaprace.internal.cli;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.render.Console;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.suite.ChangedFiles;
import dev.swaprace.internal.suite.History;
import dev.swaprace.internal.suite.HistoryFile;
import dev.swaprace.internal.suite.SearchKeys;
import dev.swaprace.internal.suite.SuiteOptions;
import dev.swaprace.internal.suite.SuiteSearch;
import dev.swaprace.internal.system.text.UsageException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Turn a project's existing tests into race tests. */
final class TestCommand implements Callable<Integer> {
  private static final Map<Option, String> OTHER_HELP =
      Map.of(
          Option.BUDGET,
              "The time for all the racing. Default: 6 times the suite's own, and at least 10m.",
          Option.TIMEOUT,
              "The time for one run of one test. Default: 2s more than 4 times its usual one.",
          Option.FAIL_ON, "Any of error (default), warning, race, planted, and the names of harms.",
          Option.JOBS,
              "How many tests are raced at once; auto is one for each core. Default: auto.",
          Option.REACH, "root (default), or contents to leave a test's directory itself alone.",
          Option.NAME, "The scenario's name in reports.",
          Option.MOVES,
              "The moves to make. Default: as for check, but hardlink and fifo only if warnings"
                  + " fail the run.",
          Option.VERBOSE, "List every finding and every line on the console.");

  final CommandSpec spec;
  private final Terminal terminal;

  TestCommand(Terminal terminal) {
    this.terminal = terminal;
    spec =
        Syntax.of(
            this,
            "Race the file calls that a project's own tests reach, whatever command runs them.",
            SuiteOptions.SHARED::contains,
            OTHER_HELP,
            "swaprace test [options] [-- COMMAND ARG...]");
    spec.addOption(
        Syntax.repeatable(
            "--include",
            "WHAT",
            "Race only this package, class or glob of source files, even in a library."));
    spec.addOption(
        Syntax.repeatable(
            "--exclude",
            "WHAT",
            "Leave out this package, class, glob of source files or FILE:LINE, or its tests."));
    spec.addOption(
        Syntax.repeatable(
            "--since",
            "REF",
            "Race only the calls that pass through a file which changed since this commit."));
    spec.addOption(Syntax.flag("--allow-unchanged", "With --since, pass if no such call is left."));
    spec.addOption(
        Syntax.repeatable(
            "--against",
            "REF",
            "Race this commit too, list what is fixed, and fail only on what is new or not"
                + " proved."));
    spec.addOption(
        Syntax.repeatable(
            "--history",
            "FILE",
            "Where to keep what was proved, for the next run. Default: history.json beside the"
                + " reports."));
    spec.addOption(Syntax.flag("--fresh", "Race every line, whatever the history holds."));
    spec.addOption(unconfined());
    Syntax.words(
        spec, "0..*", "ARG", "The command that runs the tests. Default: that of swaprace.yaml.");
    spec.parser().stopAtPositional(true);
  }

  static OptionSpec unconfined() {
    return Syntax.flag(
        "--unconfined",
        "Run tests again even on a system that cannot keep them from changing your files.");
  }

  @Override
  public Integer call() throws InterruptedException {
    TestSettings settings =
        TestSettings.of(Syntax.given(spec), Syntax.words(spec), Options.none().here());
    SuiteOptions suite = settings.suite();
    Options options = suite.search();
    Accepted accepted = Accepted.of(options);
    ChangedFiles changed = ChangedFiles.since(suite.since(), options.here());
    Provenance provenance = Provenance.of(terminal.command);
    try (SuiteRun run = new SuiteRun(settings.command(), suite, Launch.inheritedEnvironment());
        Against against =
            settings.against().isEmpty() ? null : new Against(settings, changed, terminal);
        OutputDirectory out = new OutputDirectory(options, terminal);
        Interruption interruption =
            new Interruption(
                () -> {
                  run.stop();
                  Optional.ofNullable(against).ifPresent(Against::stop);
                })) {
      StoredHistory stored =
          new StoredHistory(
              settings.history().isEmpty()
                  ? out.path().resolve(StoredHistory.NAME)
                  : Path.of(options.absolute(settings.history())),
              terminal);
      if (against != null) {
        against.prepare(out.path());
      }
      out.clear();
      TestSettings.fileIn(options.here())
          .ifPresent(file -> terminal.error("Using the settings in " + file.getFileName() + "."));
      terminal.error(SuiteSearch.warning("--exclude FILE before the --"));
      // What the two builds share, such as a local repository, is then left as today's has it.
      Report before = against == null ? null : against.race(interruption);
      run.run(null);
      SuiteSearch search =
          new SuiteSearch(
              run.survey,
              suite,
              changed,
              new Origin(Origin.From.TEST, "", 0, options.here(), settings.command()));
      search.race(
          run.time(),
          terminal.progress("Racing the tests", accepted),
          // With no interceptor, nothing shows what a test reads.
          suite.unconfined()
              ? null
              : new History(
                  settings.fresh() ? HistoryFile.EMPTY : stored.read(),
                  new SearchKeys(suite, changed, settings.command(), run.scratch()),
                  stored::write));
      terminal.clearProgress();
      Report found = provenance.sign(Report.of(List.of(search.report(run.problems(), true))));
      if (against != null && !interruption.happened()) {
        found = provenance.sign(against.withWhatRemains(requireNonNull(before), found, search));
      }
      Report report =
          out.noting(accepted.reportedIn(OutputDirectory.shown(out.path())).apply(found));
      Path json = out.write(report);
      terminal.stopIfInterrupted(interruption, report, json);
      if (against != null) {
        return against.publish(requireNonNull(before), report, out.path());
      }
      terminal.out.print(Console.render(report, json));
      return Exit.of(report.verdict());
    }
  }

  /**
   * Run the report's command again, so that the code is built as it is now, and then each finding's
   * schedule.
   */
  static List<ScenarioReport> replay(
      ScenarioReport scenario, List<Finding> findings, Options given, boolean unconfined, int times)
      throws InterruptedException {
    Map<String, List<String>> stored = new LinkedHashMap<>(scenario.options());
    stored.keySet().removeAll(List.of("shard", "since", "allow-unchanged", "accepted"));
    stored.putAll(given.toMap());
    // The report may come from a machine that had nothing to lose.
    stored.put("unconfined", List.of(Boolean.toString(unconfined)));
    String here = scenario.origin().here();
    List<Example.Test> tests = findings.stream().map(finding -> finding.example().test()).toList();
    if (tests.stream().anyMatch(Objects::isNull) || scenario.origin().arguments().isEmpty()) {
      throw new UsageException(
          "The report does not name the command and the test of each finding. Run swaprace test"
              + " again.");
    }
    try (SuiteRun run =
        new SuiteRun(
            scenario.origin().arguments(),
            SuiteOptions.of(stored, here),
            Launch.inheritedEnvironment())) {
      run.run(tests.stream().map(Example.Test::id).distinct().count() == 1 ? tests.get(0) : null);
      return findings.stream()
          .map(
              finding -> {
                Map<String, List<String>> options = new LinkedHashMap<>(stored);
                options.put(
                    "fail-on", List.of(finding.failingReplay(scenario.coverage().failOn()).text()));
                return new SuiteSearch(
                        run.survey,
                        SuiteOptions.of(options, here),
                        ChangedFiles.since("", here),
                        scenario.origin())
                    .replay(finding, times, run.problems());
              })
          .toList();
    }
  }
}
