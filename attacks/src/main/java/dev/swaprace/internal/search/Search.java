package dev.swaprace.internal.search;

import dev.swaprace.internal.driver.Baseline;
import dev.swaprace.internal.driver.Budget;
import dev.swaprace.internal.driver.CleanRuns;
import dev.swaprace.internal.driver.ColdHome;
import dev.swaprace.internal.driver.Estimate;
import dev.swaprace.internal.driver.Halted;
import dev.swaprace.internal.driver.LostInput;
import dev.swaprace.internal.driver.MissingWork;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.Remarks;
import dev.swaprace.internal.driver.RunSecrets;
import dev.swaprace.internal.driver.Runner;
import dev.swaprace.internal.driver.RunnerTrials;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.driver.Script;
import dev.swaprace.internal.explore.Answer;
import dev.swaprace.internal.explore.BreadthFirst;
import dev.swaprace.internal.explore.CallMap;
import dev.swaprace.internal.explore.Fuzzer;
import dev.swaprace.internal.explore.Places;
import dev.swaprace.internal.explore.SearchContext;
import dev.swaprace.internal.explore.Tried;
import dev.swaprace.internal.finding.CleanRunAudit;
import dev.swaprace.internal.finding.FindingCollector;
import dev.swaprace.internal.finding.FindingDescriber;
import dev.swaprace.internal.finding.Identities;
import dev.swaprace.internal.judge.Judge;
import dev.swaprace.internal.judge.RootPaths;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.CleanRun;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.model.secret.Withholding;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.Openings;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Take a scenario from its clean runs to its report. */
public final class Search {
  /** Say how schedules are chosen. */
  private record Method(boolean fuzzes, Set<Answer> answers, @Nullable Turns turns) {}

  private final ScenarioDefinition definition;
  private final Options options;
  private final Map<String, Move> allMoves = Moves.all();
  private final List<Move> moves;
  private final Method method;
  private final @Nullable ReplayedFinding replayed;
  private final @Nullable SavedFindings saved;
  private final RunSecrets secrets;
  private final Remarks remarks = new Remarks();
  private final CallMap map = new CallMap();
  private Coverage.Mode mode;
  private Coverage.@Nullable Sample sample;
  private List<Call> trace = List.of();
  private @Nullable CleanRun cleanRun;
  private int times = 1;
  private Host host = Host.NONE;
  private boolean cleanRunSucceeded;
  private boolean restarting;

  /** What root did, if this is the search in which modes bind the target. */
  private @Nullable OrdinaryUser ordinary;

  private boolean likeRoot;
  private Budget budget;

  private @Nullable FindingCollector collector;
  private final List<Finding> flags = new ArrayList<>();

  private Search(ScenarioDefinition definition, Method method, @Nullable ReplayedFinding replayed) {
    this.definition = definition;
    this.method = method;
    this.replayed = replayed;
    options = definition.options();
    secrets = new RunSecrets(definition);
    budget = replayed == null ? Budget.startingNow(options) : Budget.unlimited();
    moves = Moves.chosen(allMoves, options, method.fuzzes());
    mode =
        replayed != null
            ? (replayed.stored().harm() == Harm.AUDIT ? Coverage.Mode.AUDIT : Coverage.Mode.REPLAY)
            : method.fuzzes() ? Coverage.Mode.FUZZ : Coverage.Mode.SEARCH;
    String directory = replayed == null ? options.path(Option.SAVED) : null;
    if (replayed == null && directory == null && options.save()) {
      throw new UsageException("There is nowhere to save findings. Add --saved DIR.");
    }
    if (directory != null && !options.save() && !Fs.stat(directory).isDirectory()) {
      throw new UsageException(
          "There is no directory "
              + directory
              + " of saved findings. Check the path, or add --save to create it.");
    }
    saved = directory == null ? null : new SavedFindings(directory, definition.label(), secrets);
  }

  /** Search exhaustively, or follow the scenario's script. */
  public static ScenarioReport run(ScenarioDefinition definition, Progress progress) {
    return run(definition, EnumSet.allOf(Answer.class), progress);
  }

  /** Search with only some rows of the table, to show what each is needed for. */
  public static ScenarioReport run(
      ScenarioDefinition definition, Set<Answer> answers, Progress progress) {
    return new Search(definition, new Method(false, answers, null), null).report(progress);
  }

  /** Search one episode of a suite, for what its other episodes have not tried. */
  public static ScenarioReport run(ScenarioDefinition definition, Turns turns, Progress progress) {
    return new Search(definition, new Method(false, EnumSet.allOf(Answer.class), turns), null)
        .report(progress);
  }

  /** Choose schedules by chance. */
  public static ScenarioReport fuzz(ScenarioDefinition definition, Progress progress) {
    return new Search(
            Fuzzer.prepare(definition), new Method(true, EnumSet.allOf(Answer.class), null), null)
        .report(progress);
  }

  /** Run one finding's example again. */
  public static ScenarioReport replay(ScenarioDefinition definition, Finding finding, int times) {
    finding.example().schedule().requireInside();
    Search search =
        new Search(
            definition.with(
                definition.options().without(Option.SHARD, Option.JOBS, Option.FOLLOWS_LINKS)),
            new Method(false, Set.of(), null),
            new ReplayedFinding(finding));
    search.times = times;
    return search.report(Progress.NONE);
  }

  private ScenarioReport report(Progress progress) {
    ScenarioReport result = asItRuns(progress);
    OrdinaryUser user = new OrdinaryUser(trace);
    boolean settled = (replayed != null || options.failFast()) && result.verdict() == Verdict.RED;
    if (settled || !user.wouldBeDenied()) {
      return result;
    }
    Search denied = new Search(definition, method, replayed);
    denied.ordinary = user;
    denied.budget = budget;
    denied.times = times;
    try {
      ScenarioReport other = denied.asItRuns(progress);
      if (!denied.trace.isEmpty() && !denied.cleanRunSucceeded) {
        return cleanRunSucceeded ? withheld(user.failed(result)) : result;
      }
      return !cleanRunSucceeded
          ? other
          : denied.likeRoot ? result : withheld(user.merge(result, other));
    } catch (CancellationException cannotPass) {
      // An existing test that fails with no attack is left this way.
      return withheld(user.failed(result));
    }
  }

  /** The search of an existing test is only a part of a result, and gives its target nothing. */
  private ScenarioReport withheld(ScenarioReport result) {
    return definition.isExistingTest() ? result : Withholding.fromResult(result, secrets.known());
  }

  private ScenarioReport asItRuns(Progress progress) {
    try (Runner runner = new Runner(secrets.watched, allMoves, budget)) {
      if (ordinary != null) {
        runner.stage.bindByModes();
      }
      if (restarting) {
        runner.stage.restartEachRun();
        noteRestarts();
      }
      boolean startOver = false;
      try {
        startOver = search(runner, progress);
      } catch (Halted halted) {
        if (runner.failure() == null && !remarks.hasReasons()) {
          remarks.reason(
              "The budget ended "
                  + (map.ran == 0 ? "before the first schedule" : "before the last run")
                  + ". "
                  + (runner.cleanRunTime().isZero()
                      ? ""
                      : Estimate.ofUnplanned(runner.cleanRunTime()))
                  + "Raise --budget, or use a smaller fixture.");
        }
      }
      if (!startOver) {
        return withheld(report(findings(runner)));
      }
    }
    Search again = new Search(definition, method, null);
    again.restarting = true;
    again.host = host;
    again.budget = budget;
    again.ordinary = ordinary;
    return again.asItRuns(progress);
  }

  /**
   * Make every run but the findings' replays. Return true to start over with a JVM or a server for
   * each run.
   */
  private boolean search(Runner runner, Progress progress) {
    Baseline baseline = Baseline.take(runner, definition, remarks);
    secrets.learn(baseline);
    trace = baseline.clean().trace();
    host = baseline.clean().host();

    cleanRunSucceeded = baseline.clean().ending().succeeded();
    likeRoot = ordinary != null && cleanRunSucceeded && !ordinary.goesElsewhere(trace);
    if (likeRoot) {
      return false;
    }
    ColdHome.check(runner, baseline.clean(), remarks);
    LostInput input = new LostInput(options, runner, progress, remarks);
    if (baseline.shared().isEmpty()) {
      cleanRun = cleanRunSucceeded ? CleanRuns.of(baseline, new RootPaths(), options) : null;
      // A run that fails may have done its harm first.
      if (baseline.clean().harms().stream().anyMatch(done -> done.kind().hitsDecoy())) {
        collector =
            context(runner, baseline, new RootPaths(), Tried.nothing(), remarks, progress)
                .collector();
        collector.enter(baseline.clean());
      }
      input.look();
      return false;
    }
    input.lookEarly();
    attack(runner, baseline, progress);
    if (mode == Coverage.Mode.SEARCH && !definition.isExistingTest()) {
      MissingWork.check(baseline.clean(), options, remarks);
    }
    input.look();
    if (replayed != null
        || (!definition.isExistingTest() && runner.outOfTime() && remarks.hasReasons())) {
      return false;
    }
    // Each run of an existing test has a new copy of the files, so only its runner could remember.
    if ((definition.isExistingTest() && !(host.remembersRuns() && runner.hasAttacked()))
        || baseline.stillHolds(runner, runner.outOfTime())) {
      runner.vouch();
      return false;
    }
    if (!restarting && host != Host.NONE && !runner.outOfTime()) {
      return true;
    }
    remarks.reason(
        "After the attacks, a clean run no longer makes the calls that it made before them, so"
            + " later schedules may have missed some code. Reset what the target remembers before"
            + " each run.");
    return false;
  }

  private void noteRestarts() {
    remarks.note(
        "An attack changed the target's "
            + host.state
            + ", so each run got a new "
            + host.noun
            + ".");
  }

  private List<Finding> findings(Runner runner) {
    if (runner.stage.changedByAttack()) {
      noteRestarts();
    }
    if (host == Host.SERVER
        && remarks.hasReasons()
        && !runner.outOfTime()
        && cleanRunSucceeded
        && !options.failFast()) {
      remarks.note(
          "If the server works long after it has answered, raise --timeout: a tenth of it is waited"
              + " for such work.");
    }
    List<Finding> findings = new ArrayList<>(flags);
    if (collector != null) {
      findings.addAll(collector.confirm(runner, options, !definition.isExistingTest()));
    }
    Optional.ofNullable(runner.failure()).ifPresent(remarks::reason);
    if (replayed != null) {
      replayed.keepIn(findings, remarks);
    }
    findings.sort(Finding.WORST_FIRST);
    if (saved != null && options.save()) {
      saved.save(findings, options.failOn(), remarks);
    }
    return findings;
  }

  private void attack(Runner runner, Baseline baseline, Progress progress) {
    Script script = baseline.script();
    script.actions().forEach(action -> Moves.named(allMoves, action.move()));
    RootPaths trust = new RootPaths();
    if (!script.actions().isEmpty()) {
      runner.followScript();
    } else if (!options.strictRoot()) {
      trust.probe(
          new RunnerTrials(runner),
          baseline.clean(),
          baseline.shared(),
          definition.isExistingTest());
      trust.reasons().forEach(remarks::reason);
      trust.notes().forEach(remarks::note);
    }
    cleanRun = CleanRuns.of(baseline, trust, options);
    Tried tried = Tried.nothing();
    Turns turns = method.turns();
    if (turns != null) {
      rehearse(runner, baseline, trust, turns);
      tried = turns.await().start();
      budget = Budget.startingNow(turns.time(), options);
      runner.rewind(budget);
    }
    SearchContext context = context(runner, baseline, trust, tried, remarks, progress);
    collector = context.collector();
    // What needs no schedule is counted in the first shard alone.
    boolean firstShard = options.shard().index() == 1;
    if (firstShard) {
      context.collector().enter(baseline.clean());
      flags.addAll(
          definition.isExistingTest()
              ? List.of()
              : CleanRunAudit.of(baseline, context.identities(), options));
    }
    boolean savedFire = saved == null || !firstShard || saved.replay(context);
    if (replayed != null) {
      repeat(context, replayed);
    } else if (!script.actions().isEmpty()) {
      followScript(context, script, firstShard);
    } else if (!context.failedFast()) {
      if (!method.fuzzes() || !savedFire) {
        new BreadthFirst(context, map, method.answers()).search();
      }
      if (method.fuzzes()) {
        sample = new Fuzzer(context).sample();
      }
    }
  }

  /**
   * Search with what the suite knows so far, until this search's turn comes. Only the runs are
   * kept, and the search proper finds most of those that it wants among them.
   */
  private void rehearse(Runner runner, Baseline baseline, RootPaths trust, Turns turns) {
    if (!turns.isEarly()) {
      return;
    }
    SearchContext context =
        context(
            runner,
            baseline,
            trust,
            turns.preview().start(),
            new Remarks(),
            (done, planned, errors) -> turns.isEarly());
    try {
      new BreadthFirst(context, new CallMap(), method.answers()).search();
      if (turns.isEarly()) {
        context.collector().confirm(runner, options, false);
      }
    } catch (Halted outOfTime) {
      // The search proper gets time of its own.
    }
  }

  private SearchContext context(
      Runner runner,
      Baseline baseline,
      RootPaths trust,
      Tried tried,
      Remarks said,
      Progress progress) {
    if (tried.goesByLine()) {
      runner.stage.watchCloses();
    }
    RunResult clean = baseline.clean();
    Openings openings = new Openings(clean, baseline.script().supplied().keySet());
    Identities identities = new Identities(definition, clean);
    Judge judge =
        new Judge(
            new RunnerTrials(runner),
            clean,
            baseline.isSteady(),
            options,
            openings,
            allMoves,
            trust);
    return new SearchContext(
        definition,
        runner,
        baseline,
        moves,
        allMoves,
        openings,
        trust,
        identities,
        tried,
        new Places(clean, tried, trust),
        judge,
        new FindingCollector(
            judge, options.failOn(), new FindingDescriber(allMoves, identities), said),
        said,
        progress);
  }

  private void repeat(SearchContext context, ReplayedFinding finding) {
    Schedule schedule = finding.schedule(secrets);
    int harmful = 0;
    for (int time = 0; time < times; time++) {
      harmful +=
          follow(context, schedule, "The target has changed: run the search again.").stream()
                  .anyMatch(finding::is)
              ? 1
              : 0;
    }
    if (times > 1 && map.planned > 0) {
      remarks.note(
          Note.Topic.REPLAY.note(
              "The harm came back in " + harmful + " of " + times + " replays."));
    }
  }

  private void followScript(SearchContext context, Script script, boolean firstShard) {
    mode = Coverage.Mode.SCRIPTED;
    if (script.everyCall()) {
      new BreadthFirst(context, map, Set.of(Answer.REAL_AGAIN)).searchWith(script.actions().get(0));
    } else if (firstShard) {
      follow(
          context,
          Schedule.of(script.actions()),
          "So this proves nothing. Name a call that the target makes, or drop the trigger to try"
              + " every call.");
    }
  }

  private List<Finding> follow(SearchContext context, Schedule schedule, String remedy) {
    if (schedule.actions().isEmpty()) {
      return List.of();
    }
    RunResult run = context.runner().fire(schedule, Plan.Purpose.ATTACK);
    Schedule.Action first = schedule.actions().get(0);
    if (!run.fired().isEmpty() && run.fired().get(0).call() >= 0) {
      Fired fired = run.fired().get(0);
      first = fired.action().before(run.trace().get(fired.call()).key());
    }
    map.plan(first, 1);
    List<Finding> harms = context.collector().enter(run);
    if (run.allFired()) {
      map.ran(first, harms);
    } else {
      remarks.reason(SearchContext.unfired(run) + " " + remedy);
    }
    return harms;
  }

  private ScenarioReport report(List<Finding> findings) {
    int sampled = sample == null ? 0 : sample.runs();
    Coverage coverage =
        new Coverage(
            mode,
            options.reach(),
            options.depth(),
            moves.stream().map(Move::name).toList(),
            options.all(Option.TRUST),
            options.failOn(),
            map.planned + sampled,
            options.shard().index(),
            options.shard().count(),
            sample,
            map.rows(trace, findings),
            map.represented,
            null,
            cleanRun);
    return remarks.into(
        new ScenarioReport(
            definition.name(),
            definition.target(),
            Verdict.INCONCLUSIVE,
            trace.size(),
            map.ran + sampled,
            List.of(),
            List.of(),
            findings,
            coverage,
            definition.origin(),
            options.toMap()));
  }
}
