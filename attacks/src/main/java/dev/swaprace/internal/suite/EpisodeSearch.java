package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.search.Search;
import dev.swaprace.internal.search.Turns;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.ProjectCode;
import dev.swaprace.internal.targets.suite.Remains;
import dev.swaprace.internal.targets.suite.Sighting;
import dev.swaprace.internal.targets.suite.Sightings;
import dev.swaprace.internal.targets.suite.SiteReach;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Search episodes one after another, in one sandbox and with each test runner for as long as that
 * serves.
 */
final class EpisodeSearch implements AutoCloseable {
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

  private final Options options;
  private final boolean confined;

  private ProjectCode code;
  private final Workspace workspace;
  private final KeptRunners runners;
  private final Set<String> likeItsSuite = new HashSet<>();

  private long deadline;

  /** The latest attempt at a search. */
  private @Nullable EpisodePlayer player;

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
  Ending observe(
      TestCase test, Remains remains, long usualMillis, Duration left, Consumer<Sighting> calls) {
    Lane lane = workspace.lane(0);
    Duration timeout =
        Collections.min(List.of(left, EpisodePlayer.mostForFirstRun(options, usualMillis)));
    return lane.use(
        System.nanoTime() + timeout.toNanos(),
        () ->
            runnerFor(test)
                .runner
                .runConfined(
                    test, remains.paths(), lane, new Sightings(code, lane).to(calls), timeout));
  }

  /** Give the files that the runs of a test have depended on, if those are known. */
  Optional<List<Inputs.Input>> inputsOf(TestCase test) {
    return Inputs.of(List.of(runnerFor(test).inputs), Set.of());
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
    Set<String> used = requireNonNull(player).named();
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
    // A test may need what its build left in the temp directory, or what another file imports.
    if (result.end() == End.SET_ASIDE
        && !requireNonNull(player).hasPassed()
        && next.test.process().adapter().canRunLikeItsSuite()
        && likeItsSuite.add(next.test.id())) {
      Result again = inItsRunner(next, chosen, search);
      return again.end() == End.SET_ASIDE ? result : again;
    }
    return result;
  }

  private Result inItsRunner(
      Candidate next, Options chosen, Function<ScenarioDefinition, ScenarioReport> search) {
    KeptRunners.Kept kept = runnerFor(next.test);
    next.read.add(kept.inputs);
    if (next.needsFreshRunner) {
      kept.runner.close();
    }
    boolean wasFresh = kept.runner.isFresh();
    Result result = attempt(next, kept, chosen, any -> true, search);
    boolean lacksSites =
        result.end() == End.WHOLE && !result.seen().containsAll(next.visit.ways.keySet());
    boolean lacksThreads = kept.runner.leavesThreadsBehind();
    // What earlier tests left in the runner may be at fault, or what its forks do not get.
    if ((!wasFresh || lacksThreads)
        && !wasKeptFromSocket()
        && result.end() != End.OUT_OF_TIME
        && workspace.isOpen()
        && (!requireNonNull(player).hasPassed() || lacksSites)) {
      kept.runner.close();
      next.runs.clear();
      next.runsToExit |= lacksThreads;
      if (result.end() != End.WHOLE) {
        return attempt(next, kept, chosen, any -> true, search);
      }
      Predicate<Set<String>> showsMore =
          sites -> sites.containsAll(result.seen()) && !result.seen().containsAll(sites);
      Result again = attempt(next, kept, chosen, showsMore, search);
      boolean isBetter =
          (again.end() == End.WHOLE || again.end() == End.OUT_OF_TIME)
              && showsMore.test(again.seen());
      next.needsFreshRunner = isBetter && again.end() == End.OUT_OF_TIME;
      return isBetter ? again : result;
    }
    return result;
  }

  private KeptRunners.Kept runnerFor(TestCase test) {
    return runners.of(test, likeItsSuite.contains(test.id()));
  }

  /** Take a test of whether a clean run's sites are worth the search. */
  private Result attempt(
      Candidate next,
      KeptRunners.Kept kept,
      Options chosen,
      Predicate<Set<String>> worthIt,
      Function<ScenarioDefinition, ScenarioReport> search) {
    EpisodePlayer own = new EpisodePlayer(next, kept, code, options, workspace, confined, worthIt);
    player = own;
    // The name is part of each id, which must not depend on the test that was chosen.
    ScenarioDefinition definition =
        ScenarioDefinition.of("tests", Origin.of(Origin.From.TEST, "", List.of()), own)
            .with(chosen);
    deadline = System.nanoTime() + definition.options().budget().toNanos();
    try {
      ScenarioReport report = own.untilSetUp(() -> search.apply(definition));
      if (report.reasons().isEmpty()) {
        return new Result(End.WHOLE, "", report, own.sites());
      }
      return System.nanoTime() - deadline >= 0
          ? new Result(End.OUT_OF_TIME, Unraced.OUT_OF_TIME, report, own.sites())
          : new Result(End.UNPROVED, report.reasons().get(0), report, own.sites());
    } catch (EpisodePlayer.Unusable | UsageException e) {
      String reason = String.valueOf(e.getMessage());
      return new Result(
          e instanceof EpisodePlayer.Unusable unusable && unusable.setsTestAside
              ? End.SET_ASIDE
              : End.UNPROVED,
          reason,
          definition.unproved(reason),
          Map.of());
    }
  }

  @Override
  public void close() {
    runners.close();
    workspace.close();
  }
}
