package dev.swaprace.internal.suite;

import dev.swaprace.internal.driver.KeptRuns;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.driver.Script;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.targets.Targets;
import dev.swaprace.internal.targets.runner.TestRunner;
import dev.swaprace.internal.targets.suite.EpisodeRun;
import dev.swaprace.internal.targets.suite.ProjectCode;
import dev.swaprace.internal.targets.suite.SiteReach;
import dev.swaprace.internal.targets.suite.Tail;
import dev.swaprace.internal.targets.suite.Visited;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Make the runs of one episode's search, and learn from the clean ones how to make the rest. */
final class EpisodePlayer implements ScenarioDefinition.Player {
  /** A runner's first test also waits for its framework and its fixtures to load. */
  private static final Duration START_UP = Duration.ofSeconds(60);

  private static final Duration LEAST = Duration.ofSeconds(2);
  private static final int SLACK = 4;

  /** It takes about this long to end a run's processes. */
  private static final Duration TO_KILL = Duration.ofMillis(30);

  /** Give each run a new process and let it end, to check the faster ways against that. */
  private static final boolean NO_FAST_PATHS = Boolean.getBoolean("swaprace.noFastPaths");

  /** Leave a search whose clean runs have shown how it must be set up. */
  private static final class StartOver extends CancellationException {
    private static final long serialVersionUID = 1;
  }

  /** Leave a search whose clean run does not serve. */
  static final class Unusable extends CancellationException {
    private static final long serialVersionUID = 1;
    final boolean setsTestAside;

    private Unusable(boolean setsTestAside, String reason) {
      super(reason);
      this.setsTestAside = setsTestAside;
    }

    static Unusable test(String reason) {
      return new Unusable(true, reason);
    }

    static Unusable episode(String reason) {
      return new Unusable(false, reason);
    }
  }

  private final Candidate candidate;
  private final KeptRunners.Kept kept;
  private final ProjectCode code;
  private final Options options;
  private final Workspace workspace;
  private final boolean confined;
  private final Predicate<Set<String>> worthIt;
  private Map<String, SiteReach> clean = Map.of();
  private Visited visited = new Visited();
  private Duration usual;
  private int passes;
  private @Nullable Tail longTail;
  private boolean onlyWhenFresh = NO_FAST_PATHS;

  EpisodePlayer(
      Candidate candidate,
      KeptRunners.Kept kept,
      ProjectCode code,
      Options options,
      Workspace workspace,
      boolean confined,
      Predicate<Set<String>> worthIt) {
    this.candidate = candidate;
    this.kept = kept;
    this.code = code;
    this.options = options;
    this.workspace = workspace;
    this.confined = confined;
    this.worthIt = worthIt;
    usual = Duration.ofMillis(candidate.millis);
    if (NO_FAST_PATHS) {
      candidate.wanted().polling().waitOut();
    }
  }

  static Duration mostForFirstRun(Options options, long usualMillis) {
    return START_UP.plus(options.timeout()).plusMillis(SLACK * usualMillis);
  }

  /** Start a search again as long as its clean runs show more of how it must be set up. */
  ScenarioReport untilSetUp(Supplier<ScenarioReport> search) {
    try {
      return search.get();
    } catch (StartOver learnt) {
      passes = 0;
      return untilSetUp(search);
    }
  }

  boolean hasPassed() {
    return passes > 0;
  }

  /** Give the sites of the clean run. */
  Map<String, SiteReach> sites() {
    return clean;
  }

  /** List the paths that the episode names outside the directories which its test makes. */
  Set<String> named() {
    return visited.named();
  }

  @Override
  public void play(Run run, Targets targets, Script script) {
    TestRunner host = kept.runner;
    targets.whenRestarted(host::close);
    if (onlyWhenFresh) {
      host.close();
    }
    host.runToExit(candidate.runsToExit);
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
    EpisodeRun episode =
        new EpisodeRun(run, candidate.wanted(), visited, code, host, timeout, tail);
    long start = System.nanoTime();
    Ending end = episode.execute(run.lane(), episode);
    if (workspace.isOpen() && run.lane().boundary().hasRefusedSocket()) {
      throw Unusable.episode("It uses a socket that other tests may use.");
    }
    if (!run.isClean()
        || (end.status() == Ending.Status.TIMED_OUT && run.lane().atMost(LEAST).toMillis() == 0)
        || !workspace.isOpen()) {
      return;
    }
    if (end.succeeded() && fresh && passes == 0 && looksElsewhere(episode)) {
      host.close();
      visited = new Visited();
      throw new StartOver();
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
        if (!run.isBoundByModes() && !worthIt.test(episode.reaches().keySet())) {
          throw Unusable.episode(Unraced.notReached(candidate));
        }
        longTail = isWorthSkipping(tail, run.lane()) ? tail : null;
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

  /** Say whether the episode must be sought at another point of the test, or after it. */
  private boolean looksElsewhere(EpisodeRun episode) {
    if (episode.hasFoundNothing()
        && episode.language() == Language.NODE
        && candidate.visit.adopted
        && !candidate.runsToExit) {
      candidate.runsToExit = true;
      return true;
    }
    return episode.elsewhere().filter(candidate::moveTo).isPresent();
  }

  /**
   * A runner that does not fork is ended with its test. And a test's clean-up is needless only if
   * all that it has made lies in the sandbox.
   */
  private boolean isWorthSkipping(Tail tail, Lane lane) {
    Duration cost = kept.runner.host().remembersRuns() ? LEAST : TO_KILL;
    return confined
        && !NO_FAST_PATHS
        && !lane.boundary().hasGivenSocket()
        && tail.length().compareTo(cost) > 0;
  }

  private Unusable whyUnusable(Ending end, Lane lane) {
    if (end.succeeded()) {
      return Unusable.episode(Unraced.notReached(candidate));
    }
    if (!lane.boundary().failures().isEmpty()) {
      return Unusable.test(lane.boundary().failures().get(0));
    }
    String refused = lane.boundary().refused();
    if (!refused.isEmpty()) {
      return Unusable.test(
          "It changes "
              + refused
              + ", for which no private copy can stand. Give it a file in the temp directory.");
    }
    String failure =
        lane.layout()
            .scrub(end.detail().lines().findFirst().orElse("").replaceFirst("^threw ", ""));
    if (passes == 0 && !lane.boundary().attempted().isEmpty()) {
      return Unusable.test(
          (candidate.isKnownToPass
                  ? "It passed in the suite and failed alone ("
                  : "It fails when it runs alone (")
              + failure
              + "). It changes "
              + lane.boundary().attempted()
              + ", which it then does in a private copy of what the suite left there. If that is"
              + " the cause, give it a path in the temp directory.");
    }
    return Unusable.test(
        (passes > 0
                ? "It is flaky: it passed and then failed, with no attack ("
                : candidate.isKnownToPass
                    ? "It is flaky, or needs other tests: it passed in the suite and failed alone ("
                    : "It fails when it runs alone (")
            + failure
            + "). Make it pass alone, each time.");
  }

  @Override
  public KeptRuns keptRuns() {
    return candidate.runs;
  }

  @Override
  public Workspace workspace() {
    return workspace;
  }
}
