package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.driver.KeptRuns;
import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.driver.Script;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Turns;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.Targets;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestRunner;
import dev.swaprace.internal.targets.suite.EpisodeRun;
import dev.swaprace.internal.targets.suite.ProjectCode;
import dev.swaprace.internal.targets.suite.Remains;
import dev.swaprace.internal.targets.suite.Sighting;
import dev.swaprace.internal.targets.suite.Sightings;
import dev.swaprace.internal.targets.suite.SiteReach;
import dev.swaprace.internal.targets.suite.Tail;
import dev.swaprace.internal.targets.suite.Visited;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Search episodes one after another, in one sandbox and with each test runner for as long as that
 * serves.
 */
final class EpisodeSearch implements ScenarioDefinition.Player, AutoCloseable {
  /** A runner's first test also waits for its framework and its fixtures to load. */
  private static final Duration START_UP = Duration.ofSeconds(60);

  private static final Duration LEAST = Duration.ofSeconds(2);
  private static final int SLACK = 4;

  /** It takes about this long to end a run's processes. */
  private static final Duration TO_KILL = Duration.ofMillis(30);

  /** Say how a search ended. */
  enum End {
    WHOLE,
    /** It made its first swaps, and left the rest for a later round. */
    STARTED,
    OUT_OF_TIME,
    SET_ASIDE,
    UNPROVED
  }

  /**
   * Hold what came of one.
   *
   * @param sites those of its clean run
   */
  record Result(End end, String reason, ScenarioReport report, Map<String, SiteReach> sites) {
    Set<String> seen() {
      return sites.keySet();
    }

    /** Say whether it has ended in a way that other work on the machine could have caused. */
    boolean mayBeDisturbed() {
      return (end == End.SET_ASIDE || end == End.UNPROVED)
          && !report.reasons().contains(Interruption.REASON);
    }
  }

  /**
   * Hold a result that the suite has not taken in yet.
   *
   * @param turn what it adds to the suite's memory, if it came to a report
   * @param inputs gives the files that its runs have depended on, if those are known
   */
  record Searched(
      Result result,
      SuiteMemory.@Nullable Turn turn,
      Supplier<Optional<List<Inputs.Input>>> inputs) {}

  /** Leave a search whose clean runs have shown how it must be set up. */
  private static final class StartOver extends CancellationException {
    private static final long serialVersionUID = 1;
  }

  /** Leave a search whose clean run does not serve. */
  private static final class Unusable extends CancellationException {
    private static final long serialVersionUID = 1;
    final End end;

    Unusable(End end, String reason) {
      super(reason);
      this.end = end;
    }
  }

  private final Options options;
  private final boolean confined;

  private ProjectCode code;
  private final Workspace workspace;
  private final KeptRunners runners;
  private final Set<String> inBuildsTmp = new HashSet<>();

  private @Nullable Candidate candidate;
  private KeptRunners.@Nullable Kept current;
  private Map<String, SiteReach> clean = Map.of();
  private Visited visited = new Visited();
  private Duration usual = Duration.ZERO;

  private long deadline;
  private int passes;
  private @Nullable Tail longTail;
  private boolean wasFresh;
  private boolean onlyWhenFresh;

  EpisodeSearch(SuiteOptions suite, ProjectCode code) {
    this.code = code;
    options = suite.ofEpisode();
    confined = !suite.unconfined();
    workspace = new Workspace(options);
    runners = new KeptRunners(workspace, suite);
    try {
      suite.requireConfinement(workspace);
    } catch (RuntimeException e) {
      workspace.close();
      throw e;
    }
  }

  /** Run a test with no attack, and hand over its calls in the sandbox. */
  Ending observe(TestCase test, Remains remains, long usualMillis, Consumer<Sighting> calls) {
    Lane lane = workspace.lane(0);
    Duration timeout = START_UP.plus(options.timeout()).plusMillis(SLACK * usualMillis);
    return lane.use(
        System.nanoTime() + timeout.toNanos(),
        () ->
            runnerFor(test)
                .runConfined(
                    test, remains.paths(), lane, new Sightings(code, lane).to(calls), timeout));
  }

  /** Go by another view of what production code is. */
  EpisodeSearch of(ProjectCode other) {
    code = other;
    return this;
  }

  /** Say whether other sandboxes are at work, so that this one must keep from shared sockets. */
  void besideOthers(boolean beside) {
    workspace.lane(0).boundary().refuseSharedSockets(beside);
  }

  /** Say whether a test has wanted such a socket since then, so that its results mean nothing. */
  boolean wasKeptFromSocket() {
    return workspace.isOpen() && workspace.lane(0).boundary().hasRefusedSocket();
  }

  /** Say how long it took to start a test's runner; or nothing, if the test needs a new one. */
  Optional<Duration> startOf(TestCase test) {
    return runners.startOf(test);
  }

  void endRunners() {
    runners.endAll();
  }

  /**
   * Search an episode for what the suite has not tried. A turn is taken only after the clean runs.
   */
  Searched search(Candidate next, Turns turns, Progress progress) {
    IdentityHashMap<ScenarioReport, SuiteMemory.Turn> attempts = new IdentityHashMap<>();
    Result result =
        run(
            next,
            options.with(Option.BUDGET, Math.max(1, turns.time().toMillis()) + "ms"),
            definition -> {
              OneTurn turn = new OneTurn(turns);
              ScenarioReport report = Search.run(definition, turn, progress);
              attempts.put(report, turn.taken());
              return report;
            });
    SuiteMemory.Turn kept = attempts.get(result.report());
    if (kept != null && result.end() == End.WHOLE && kept.hasMore()) {
      result = new Result(End.STARTED, "", result.report(), result.sites());
    } else if (result.end() != End.OUT_OF_TIME) {
      next.runs.clear();
    }
    Set<String> used = visited.named();
    return new Searched(result, kept, () -> Inputs.of(next.read, used));
  }

  /** Give one turn and one span of time to a search, however often it starts over. */
  private final class OneTurn implements Turns {
    private final Turns turns;
    private SuiteMemory.@Nullable Turn turn;

    OneTurn(Turns turns) {
      this.turns = turns;
    }

    @Override
    public boolean isEarly() {
      return turn == null && turns.isEarly();
    }

    @Override
    public SuiteMemory.Turn preview() {
      return turns.preview();
    }

    @Override
    public SuiteMemory.Turn await() {
      if (turn == null) {
        turn = turns.await();
        deadline = System.nanoTime() + turns.time().toNanos();
      }
      return turn;
    }

    @Override
    public Duration time() {
      return Duration.ofNanos(deadline - System.nanoTime());
    }

    /** Give the turn, which a search that has ended in its clean runs has not asked for. */
    SuiteMemory.Turn taken() {
      long left = deadline - System.nanoTime();
      SuiteMemory.Turn own = await();
      deadline = System.nanoTime() + left;
      return own;
    }
  }

  Result replay(Candidate next, Finding finding, int times) {
    return run(next, options, definition -> Search.replay(definition, finding, times));
  }

  private Result run(
      Candidate next, Options chosen, Function<ScenarioDefinition, ScenarioReport> search) {
    Result result = inItsRunner(next, chosen, search);
    // An empty temp directory may lack what the test found there under its build.
    if (result.end() == End.SET_ASIDE
        && passes == 0
        && next.test.process().adapter().sharesBuildsTmp()
        && inBuildsTmp.add(next.test.id())) {
      Result again = inItsRunner(next, chosen, search);
      return again.end() == End.SET_ASIDE ? result : again;
    }
    return result;
  }

  private Result inItsRunner(
      Candidate next, Options chosen, Function<ScenarioDefinition, ScenarioReport> search) {
    TestRunner host = runnerFor(next.test);
    next.read.add(requireNonNull(current).inputs);
    candidate = next;
    // The name is part of each id, which must not depend on the test that was chosen.
    ScenarioDefinition definition =
        ScenarioDefinition.of("tests", Origin.of(Origin.From.TEST, "", List.of()), this)
            .with(chosen);
    Result result = attempt(definition, search);
    // What earlier tests left in the runner may be at fault.
    if (!wasFresh
        && !wasKeptFromSocket()
        && result.end() != End.OUT_OF_TIME
        && workspace.isOpen()
        && (passes == 0 || (result.end() == End.WHOLE && lacksSites(result)))) {
      host.close();
      next.runs.clear();
      Result again = attempt(definition, search);
      return result.end() == End.WHOLE
              && !(again.end() == End.WHOLE && again.seen().containsAll(result.seen()))
          ? result
          : again;
    }
    return result;
  }

  private TestRunner runnerFor(TestCase test) {
    current = runners.of(test, inBuildsTmp.contains(test.id()));
    return current.runner;
  }

  private boolean lacksSites(Result result) {
    return !result.seen().containsAll(requireNonNull(candidate).visit.ways.keySet());
  }

  private Result attempt(
      ScenarioDefinition definition, Function<ScenarioDefinition, ScenarioReport> search) {
    clean = Map.of();
    visited = new Visited();
    onlyWhenFresh = false;
    passes = 0;
    usual = Duration.ofMillis(requireNonNull(candidate).millis);
    wasFresh = requireNonNull(current).runner.isFresh();
    deadline = System.nanoTime() + definition.options().budget().toNanos();
    try {
      ScenarioReport report = untilSetUp(definition, search);
      if (report.reasons().isEmpty()) {
        return new Result(End.WHOLE, "", report, clean);
      }
      return System.nanoTime() - deadline >= 0
          ? new Result(End.OUT_OF_TIME, Unraced.OUT_OF_TIME, report, clean)
          : new Result(End.UNPROVED, report.reasons().get(0), report, clean);
    } catch (Unusable | UsageException e) {
      String reason = String.valueOf(e.getMessage());
      return new Result(
          e instanceof Unusable unusable ? unusable.end : End.UNPROVED,
          reason,
          definition.unproved(reason),
          Map.of());
    }
  }

  private ScenarioReport untilSetUp(
      ScenarioDefinition definition, Function<ScenarioDefinition, ScenarioReport> search) {
    try {
      return search.apply(definition);
    } catch (StartOver learnt) {
      passes = 0;
      return untilSetUp(definition, search);
    }
  }

  @Override
  public void play(Run run, Targets targets, Script script) {
    Candidate chosen = requireNonNull(candidate);
    KeptRunners.Kept kept = requireNonNull(current);
    TestRunner host = kept.runner;
    targets.whenRestarted(host::close);
    if (onlyWhenFresh) {
      host.close();
    }
    boolean fresh = host.isFresh();
    Duration timeout =
        options.has(Option.TIMEOUT) ? options.timeout() : LEAST.plus(usual.multipliedBy(SLACK));
    boolean starts = passes == 0 || (fresh && host.livesOn());
    // A clean run is what shows how long a run takes, with all that its runner adds.
    if (run.isClean() && (starts || !options.has(Option.TIMEOUT))) {
      timeout = timeout.plus(START_UP);
    } else if (starts) {
      timeout = timeout.plus(LEAST).plus(kept.coldest.multipliedBy(2));
    }
    Tail tail = passes == 0 ? Tail.toMeasure() : Tail.toSkip(longTail);
    EpisodeRun episode = new EpisodeRun(run, chosen.wanted(), visited, code, host, timeout, tail);
    long start = System.nanoTime();
    Ending end = episode.execute(run.lane(), episode);
    if (wasKeptFromSocket()) {
      throw new Unusable(End.UNPROVED, "It uses a socket that other tests may use.");
    }
    if (!run.isClean()
        || (end.status() == Ending.Status.TIMED_OUT && run.lane().atMost(LEAST).toMillis() == 0)
        || !workspace.isOpen()) {
      return;
    }
    if (end.succeeded() && run.hasRaced()) {
      if (passes == 0 && visited.isEmpty() && !episode.visited().isEmpty()) {
        visited = episode.visited();
        // What the episode does only in a fresh runner must be seen again.
        if (fresh) {
          host.close();
        }
        throw new StartOver();
      }
      if (passes++ == 0) {
        longTail = isWorthSkipping(tail, kept, run.lane()) ? tail : null;
      }
      Map<String, SiteReach> reached = new HashMap<>(episode.reaches());
      if (run.isBoundByModes()) {
        reached.putAll(clean);
      }
      clean = reached;
      Duration took = Duration.ofNanos(System.nanoTime() - start);
      usual = tail.isSkipped() || (fresh && host.livesOn()) ? usual : took;
      kept.coldest = Collections.max(List.of(kept.coldest, took));
    } else if (end.succeeded() && !fresh && passes > 0) {
      // The whole episode comes only once in a runner's life, as when a module is imported.
      onlyWhenFresh = true;
      throw new StartOver();
    } else if (fresh || passes == 0) {
      // Otherwise the target may only keep state, and the search gives each run a new runner.
      throw whyUnusable(end, run.lane());
    }
  }

  /**
   * A runner that does not fork is ended with its test. And a test's clean-up is needless only if
   * all that it has made lies in the sandbox.
   */
  private boolean isWorthSkipping(Tail tail, KeptRunners.Kept kept, Lane lane) {
    Duration cost = kept.runner.host().remembersRuns() ? LEAST : TO_KILL;
    return confined && !lane.boundary().hasGivenSocket() && tail.length().compareTo(cost) > 0;
  }

  private Unusable whyUnusable(Ending end, Lane lane) {
    if (end.succeeded()) {
      return new Unusable(End.UNPROVED, Unraced.notReached(requireNonNull(candidate)));
    }
    if (!lane.boundary().failures().isEmpty()) {
      return new Unusable(End.SET_ASIDE, lane.boundary().failures().get(0));
    }
    String refused = lane.boundary().refused();
    if (!refused.isEmpty()) {
      return new Unusable(
          End.SET_ASIDE,
          "It changes "
              + refused
              + ", for which no private copy can stand. Give it a file in the temp directory.");
    }
    String failure =
        lane.layout()
            .scrub(end.detail().lines().findFirst().orElse("").replaceFirst("^threw ", ""));
    if (passes == 0 && !lane.boundary().attempted().isEmpty()) {
      return new Unusable(
          End.SET_ASIDE,
          (requireNonNull(candidate).isKnownToPass
                  ? "It passed in the suite and failed alone ("
                  : "It fails when it runs alone (")
              + failure
              + "). It changes "
              + lane.boundary().attempted()
              + ", which it then does in a private copy of what the suite left there. If that is"
              + " the cause, give it a path in the temp directory.");
    }
    return new Unusable(
        End.SET_ASIDE,
        (passes > 0
                ? "It is flaky: it passed and then failed, with no attack ("
                : requireNonNull(candidate).isKnownToPass
                    ? "It is flaky, or needs other tests: it passed in the suite and failed alone ("
                    : "It fails when it runs alone (")
            + failure
            + "). Make it pass alone, each time.");
  }

  @Override
  public KeptRuns keptRuns() {
    return requireNonNull(candidate).runs;
  }

  @Override
  public Workspace workspace() {
    return workspace;
  }

  @Override
  public void close() {
    runners.close();
    workspace.close();
  }
}
