package dev.swaprace.internal.cli;

import dev.swaprace.internal.compare.Comparison;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.merge.Accepted;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.Report;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.project.Provenance;
import dev.swaprace.internal.project.SourceTree;
import dev.swaprace.internal.render.ComparisonFiles;
import dev.swaprace.internal.render.ReportFiles;
import dev.swaprace.internal.render.Review;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.stored.StoredReports;
import dev.swaprace.internal.suite.ChangedFiles;
import dev.swaprace.internal.suite.Repository;
import dev.swaprace.internal.suite.SuiteOptions;
import dev.swaprace.internal.suite.SuiteSearch;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.suite.Survey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** Race an earlier commit of the project, and judge today's code by what is new since. */
final class Against implements AutoCloseable {
  private static final String DIRECTORY = "before";

  private final TestSettings settings;
  private final ChangedFiles since;
  private final Terminal terminal;
  private final Repository repository;
  private final List<String> changed;
  private final String here;
  private final Workspace scratch;
  private final List<SuiteRun> runs = new ArrayList<>();
  private final List<SuiteSearch> searches = new ArrayList<>();
  private int copies;
  private boolean ranOwnTests;
  private volatile Runnable stop = () -> {};

  /** Hold the result of one run of the commit, and whether its tests all ran and passed. */
  private record Attempt(Report report, boolean ran, Set<String> sites) {
    List<Finding> findings() {
      return report.scenarios().get(0).findings();
    }
  }

  Against(TestSettings settings, ChangedFiles since, Terminal terminal) {
    this.settings = settings;
    this.since = since;
    this.terminal = terminal;
    here = settings.suite().search().here();
    repository = new Repository(settings.against(), here);
    String out = settings.suite().reports();
    changed =
        repository.changed().stream()
            .filter(name -> !Paths.within(Paths.join(repository.top(), name), out))
            .toList();
    scratch = SuiteRun.scratchFor(settings.suite());
  }

  /** Refuse a directory in which the results would replace a user's file, and remove the last. */
  void prepare(Path out) {
    ComparisonFiles.remove(out);
    ReportFiles.prepare(out.resolve(DIRECTORY));
  }

  /**
   * Race the commit under today's tests. Add its own if those do not all pass there, or may reach
   * less.
   */
  Report race(Interruption interruption) throws InterruptedException {
    OlderCopy copy = copy();
    boolean others = copy.hasOtherTests();
    copy.takeTodaysTests();
    Attempt first = attempt(copy, others ? "today's tests" : "its tests", Set.of(), interruption);
    ranOwnTests = others && (!first.ran() || copy.hasLostTests());
    if (!ranOwnTests) {
      return first.report();
    }
    Attempt own =
        attempt(copy(), "its own tests", first.ran() ? first.sites() : Set.of(), interruption);
    return first.ran()
        ? with(first.report(), own.findings())
        : with(own.report(), first.findings());
  }

  private static Report with(Report report, List<Finding> more) {
    ScenarioReport scenario = report.scenarios().get(0);
    List<Finding> findings = new ArrayList<>(scenario.findings());
    findings.addAll(more);
    return report.with(
        List.of(scenario.with(Finding.merged(findings), scenario.reasons())), report.notes());
  }

  private OlderCopy copy() {
    String directory = scratch.file(Integer.toString(++copies));
    Trees.mkdir(directory, 0700);
    return new OlderCopy(repository, Paths.join(directory, Paths.leaf(repository.top())), changed);
  }

  private SuiteOptions optionsIn(OlderCopy copy) {
    Map<String, List<String>> options = new LinkedHashMap<>(settings.suite().toMap());
    // All that the commit has must be known, or it would pass for new.
    options.remove(Option.FAIL_FAST.key());
    options.computeIfPresent(
        Option.SANDBOX_DIR.key(), (key, old) -> List.of(Paths.parent(scratch.directory())));
    return SuiteOptions.of(options, copy.place(here)).toleratingCauses();
  }

  private SuiteRun runIn(OlderCopy copy) throws InterruptedException {
    SuiteRun run =
        new SuiteRun(
            copy.command(settings.command(), here),
            optionsIn(copy),
            copy.environment(Launch.inheritedEnvironment(), here));
    runs.add(run);
    stop = run::stop;
    run.run(null);
    return run;
  }

  private SuiteSearch searchOf(Survey survey, OlderCopy copy) {
    return new SuiteSearch(
        survey,
        optionsIn(copy),
        since.in(copy::place),
        new Origin(Origin.From.TEST, "", 0, copy.place(here), settings.command()));
  }

  /** Take the sites that have been raced already. Tests that reach no other need no search. */
  private Attempt attempt(
      OlderCopy copy, String tests, Set<String> raced, Interruption interruption)
      throws InterruptedException {
    terminal.error("Running " + settings.against() + " under " + tests + ", in a copy.");
    Provenance provenance = Provenance.of(terminal.command, copy.place(here));
    String problem;
    try {
      SuiteRun run = runIn(copy);
      Optional<String> todays = todaysCodeIn(run.survey, copy);
      if (todays.isEmpty()) {
        SuiteSearch search = searchOf(run.survey, copy);
        if (!raced.containsAll(run.survey.sites().keySet())) {
          search.race(
              run.time(), terminal.progress("Racing " + settings.against(), Accepted.NONE), null);
          terminal.clearProgress();
        }
        searches.add(search);
        return new Attempt(
            signed(search, run.problems(), provenance, interruption),
            run.problems().isEmpty() && run.survey.whyFailing().isEmpty(),
            run.survey.sites().keySet());
      }
      problem =
          "Its tests ran today's "
              + todays.get()
              + ", so they show nothing of that commit. Give a command that builds the project,"
              + " or that runs it from its sources.";
    } catch (UsageException cannotRun) {
      problem = String.valueOf(cannotRun.getMessage());
    }
    SuiteSearch none = searchOf(new Survey(optionsIn(copy).code()), copy);
    return new Attempt(signed(none, List.of(problem), provenance, interruption), false, Set.of());
  }

  private static Report signed(
      SuiteSearch search, List<String> problems, Provenance provenance, Interruption interruption) {
    if (interruption.happened()) {
      throw new CancellationException();
    }
    return provenance.sign(Report.of(List.of(search.report(problems, false))));
  }

  private static Optional<String> todaysCodeIn(Survey survey, OlderCopy copy) {
    return survey.sites().values().stream()
        .flatMap(site -> site.own().stream())
        .map(Frame::path)
        .filter(path -> path != null && path.startsWith("/"))
        .distinct()
        .filter(copy::isTodays)
        .findFirst();
  }

  /**
   * Each run chooses its own tests, and stops attacking a line that has failed. So before a cause
   * is called fixed, its attack is tried on today's code. Give today's report with those that work.
   */
  Report withWhatRemains(Report before, Report today, SuiteSearch search)
      throws InterruptedException {
    Predicate<Comparison.Change> isGone = change -> change.isRed() && change.after().equals("-");
    Report whole = with(today, comingBack(compare(before, today), isGone, List.of(search)));
    if (!ranOwnTests || compare(before, whole).changes().stream().noneMatch(isGone)) {
      return whole;
    }
    // A test that was edited or deleted may only steer round the race.
    terminal.error(
        "Running today's code under the tests of " + settings.against() + ", in a copy.");
    OlderCopy copy = copy();
    copy.takeTodaysCode();
    List<Finding> remaining =
        comingBack(compare(before, whole), isGone, List.of(searchOf(runIn(copy).survey, copy)));
    return with(
        whole,
        remaining.stream()
            .map(
                finding ->
                    finding.withCaveat(
                        "Only a test of " + settings.against() + " shows this. Restore that test."))
            .toList());
  }

  /** Write and show what has changed, and give the exit code. */
  int publish(Report before, Report today, Path out) {
    // Likewise, what seems new is first tried on the commit.
    Report whole =
        with(before, comingBack(compare(before, today), Comparison.Change::isNewlyRed, searches));
    Comparison comparison = compare(whole, today);
    Path json = OutputDirectory.shown(out.resolve("report.json"));
    ReportFiles.write(whole, out.resolve(DIRECTORY));
    Path page = ComparisonFiles.write(comparison, out, json);
    terminal.out.print(Review.console(comparison, OutputDirectory.shown(page), json));
    return Exit.of(comparison.verdict());
  }

  private Comparison compare(Report before, Report today) {
    return StoredReports.compare(before, today, new SourceTree(here)::hasLostFunctionOf)
        .byWhatIsNew();
  }

  private static List<Finding> comingBack(
      Comparison comparison, Predicate<Comparison.Change> wanted, List<SuiteSearch> others) {
    List<Finding> found = new ArrayList<>();
    for (Comparison.Change change : comparison.changes().stream().filter(wanted).toList()) {
      Finding seen = change.finding();
      others.stream()
          .flatMap(search -> search.replay(seen, 1, List.of()).findings().stream())
          .filter(again -> again.harm() == seen.harm() && again.flaw() == seen.flaw())
          .filter(again -> again.severity() == seen.severity())
          .filter(again -> functionOf(again).equals(functionOf(seen)))
          .findFirst()
          .ifPresent(found::add);
    }
    return found;
  }

  private static Optional<String> functionOf(Finding finding) {
    return finding.site().line().map(Frame::stableMethod);
  }

  void stop() {
    stop.run();
  }

  @Override
  public void close() {
    runs.forEach(SuiteRun::close);
    scratch.close();
  }
}
