package dev.swaprace.internal.driver;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.run.Learned;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.Stamps;
import dev.swaprace.internal.run.Trouble;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Protection;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.run.watch.Unvisited;
import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import dev.swaprace.spi.Move;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Run schedules of one scenario, on as many sandboxes as there are jobs, within the budget. */
public final class Runner implements AutoCloseable {
  /** Hold a run, and what the scenario asked for as it played it. */
  record Played(RunResult result, Script script) {}

  private final ScenarioDefinition definition;
  private final Map<String, Move> moves;
  private final Workspace workspace;

  public final Stage stage;
  private final int jobs;
  private final KeptRuns.@Nullable Use kept;
  private Budget budget;
  private final ExecutorService pool;
  private Names.Known known = Names.Known.EVERYTHING;

  /** The names that only attacks have shown not to be random. */
  private Set<String> fixedNames = Set.of();

  /** What the clean run did. Only the runs of a search that saw the same stand for this one's. */
  private String usualCalls = "";

  private Map<CallKey, Site> sites = Map.of();
  private Learned learned = Learned.NOTHING;

  private boolean preloads = true;

  private boolean scripted;
  private Duration cleanRunTime = Duration.ZERO;
  private volatile boolean cutShort;
  private volatile @Nullable String failure;

  public Runner(ScenarioDefinition definition, Map<String, Move> moves, Budget budget) {
    this.definition = definition;
    this.moves = moves;
    this.budget = budget;
    stage = new Stage(definition.player());

    kept = Optional.ofNullable(definition.player().keptRuns()).map(KeptRuns::use).orElse(null);
    jobs = definition.options().jobs();
    pool = Executors.newCachedThreadPool(Daemons.named("swaprace-job"));
    workspace =
        Objects.requireNonNullElseGet(
            definition.player().workspace(), () -> new Workspace(definition.options()));
  }

  void know(Names.Known names) {
    known = names;
  }

  /**
   * Make sure that a run's names are labelled rightly. One that the clean run lacks looks random,
   * but fallback code has fixed names too: those come again when the run is repeated.
   */
  public RunResult withFixedNamesKnown(RunResult run, RunResult clean) {
    Set<String> usual = clean.trace().stream().map(Runner::placeOfRandomName).collect(toSet());
    if (outOfTime()
        || run.ending().status() == Ending.Status.TIMED_OUT
        || run.trace().stream()
            .map(Runner::placeOfRandomName)
            .allMatch(place -> place.isEmpty() || usual.contains(place))) {
      return run;
    }
    Set<String> fixed = new HashSet<>(run(run.schedule(), Plan.Purpose.ATTACK).names().keySet());
    fixed.removeIf(
        name -> !Names.isRandom(run.names().getOrDefault(name, "")) || Stamps.holdsTime(name));
    fixed.removeIf(Names.mayRecur(clean.names()));
    if (fixed.isEmpty()) {
      return run;
    }
    fixed.addAll(fixedNames);
    fixedNames = Set.copyOf(fixed);
    return fire(run.schedule(), Plan.Purpose.ATTACK);
  }

  private static String placeOfRandomName(Call call) {
    return call.lookups().stream().anyMatch(lookup -> Names.isRandom(lookup.name().text()))
        ? call.site().key() + call.operation()
        : "";
  }

  /** Learn from the clean runs what other runs can spare: stacks, and parts of mirrors. */
  void know(Baseline baseline) {
    stage.know(baseline);
    learned = Learned.from(baseline.clean());
    usualCalls = kept == null ? "" : Baseline.digest(baseline.clean());
    sites =
        baseline.shared().stream().collect(toMap(Call::key, Call::site, (first, next) -> first));
  }

  /**
   * Have later runs start in the user's directory, if this system can keep them from changing it.
   */
  boolean startHere() {
    try {
      Protection.requireLandlock(workspace);
      Protection.requirePrivateCopy(workspace);
    } catch (UnsupportedSystemException e) {
      return false;
    }
    stage.startHere();
    return true;
  }

  void preloadNothing() {
    preloads = false;
  }

  public void followScript() {
    scripted = true;
  }

  /**
   * Say whether to start no more schedules: the budget is spent, or there is a {@link #failure}.
   */
  public boolean outOfTime() {
    return budget.isSpent() || failure != null;
  }

  /** Say whether a run was still going half a time-out after the budget ended. */
  public boolean cutShort() {
    return cutShort;
  }

  /** Say what ended the runs, with the remedy, if it was not the budget. */
  public @Nullable String failure() {
    return failure;
  }

  /**
   * Run one schedule.
   *
   * @throws Halted past the budget's cut-off, or after a failure
   */
  public RunResult run(Schedule schedule, Plan.Purpose purpose) {
    return run(0, plan(schedule, purpose, false), budget);
  }

  /** Run an attack, unless so many runs of it are kept. */
  RunResult runUnlessKept(Schedule schedule, int number) {
    Plan plan = plan(schedule, Plan.Purpose.ATTACK, false);
    return kept == null
        ? run(0, plan, budget)
        : kept.sample(keyOf(plan), number, () -> run(0, plan, budget, new Script()));
  }

  /** Go back to the end of the clean runs, with a new budget. The runs since then stay kept. */
  public void rewind(Budget anew) {
    budget = anew;
    cutShort = false;
    fixedNames = Set.of();
    Optional.ofNullable(kept).ifPresent(KeptRuns.Use::rewind);
  }

  /** Say whether the target may have been attacked since the clean runs. */
  public boolean hasAttacked() {
    return kept == null || kept.hasRun();
  }

  /** Learn that no attack has changed what the target does. */
  public void vouch() {
    Optional.ofNullable(kept).ifPresent(KeptRuns.Use::vouch);
  }

  private Object keyOf(Plan plan) {
    return List.of(plan.schedule(), plan.purpose(), usualCalls, fixedNames, stage.isBoundByModes());
  }

  Played runClean() {
    Script script = new Script();
    return new Played(
        run(0, plan(Schedule.CLEAN, Plan.Purpose.CLEAN, false), budget, script), script);
  }

  /** Give the time that the latest clean run took. */
  public Duration cleanRunTime() {
    return cleanRunTime;
  }

  /**
   * Go on only while schedules can still start.
   *
   * @throws Halted otherwise
   */
  public void requireTime() {
    if (outOfTime()) {
      throw new Halted();
    }
  }

  /** Run clean with HOME as the last run left it. */
  RunResult runWithWarmHome() {
    Lane lane = workspace.lane(0);
    lane.keepHome(true);
    try {
      return run(Schedule.CLEAN, Plan.Purpose.ATTACK);
    } finally {
      lane.keepHome(false);
    }
  }

  /** Run clean, and say whether the target reads its standard input. */
  boolean readsInput() {
    return run(0, plan(Schedule.CLEAN, Plan.Purpose.CLEAN, true), budget).inputRead();
  }

  private Plan plan(Schedule schedule, Plan.Purpose purpose, boolean watchInput) {
    return new Plan(
        schedule,
        purpose,
        fixedNames.isEmpty() ? known : known.with(fixedNames),
        sites,
        purpose == Plan.Purpose.CLEAN ? Learned.NOTHING : learned,
        purpose == Plan.Purpose.ATTACK ? stage.unvisited() : Unvisited.none(),
        moves,
        definition.harms(),
        scripted,
        preloads,
        watchInput);
  }

  /** Run clean once in each job's sandbox, perhaps past the budget. */
  List<RunResult> runCleanInEach(boolean atAnyTime) {
    return IntStream.range(0, workspace.lanes())
        .mapToObj(
            index ->
                run(
                    index,
                    plan(Schedule.CLEAN, Plan.Purpose.CLEAN, false),
                    atAnyTime ? Budget.unlimited() : budget))
        .toList();
  }

  /** Run a schedule, and up to three times more until all its moves fire. */
  public RunResult fire(Schedule schedule, Plan.Purpose purpose) {
    RunResult result = run(schedule, purpose);
    for (int retry = 0; retry < 3 && !result.allFired() && !outOfTime(); retry++) {
      result = run(schedule, purpose);
    }
    return result;
  }

  private RunResult run(int job, Plan plan, Budget limit) {
    Supplier<RunResult> maker = () -> run(job, plan, limit, new Script());
    return kept == null || plan.schedule().equals(Schedule.CLEAN)
        ? maker.get()
        : kept.next(keyOf(plan), maker);
  }

  private RunResult run(int job, Plan plan, Budget limit, Script script) {
    try {
      if (failure == null && !limit.isCutOff()) {
        long start = System.nanoTime();
        RunResult result = stage.play(workspace.lane(job), plan, limit.cutOff(), script);
        if (plan.purpose() == Plan.Purpose.CLEAN) {
          cleanRunTime = Duration.ofNanos(System.nanoTime() - start);
        }
        // A target that the cut-off ended has not hung, and has not shown all that it does.
        if (!limit.isCutOff()) {
          return result;
        }
        cutShort = true;
      }
    } catch (CancellationException e) {
      // A test framework also cancels a scenario this way, to skip it.
      if (workspace.isOpen()) {
        throw e;
      }
      failure = Interruption.REASON;
    } catch (SystemException | OutOfMemoryError e) {
      failure = Trouble.describe(e);
    }
    throw new Halted();
  }

  /** Run schedules, and return their results in order. When time runs out, some are missing. */
  public List<RunResult> runAll(List<Schedule> schedules) {
    Map<Integer, RunResult> results = new ConcurrentSkipListMap<>();
    AtomicInteger next = new AtomicInteger();
    IntConsumer job =
        index -> {
          int mine;
          while (!outOfTime() && (mine = next.getAndIncrement()) < schedules.size()) {
            try {
              results.put(
                  mine, run(index, plan(schedules.get(mine), Plan.Purpose.ATTACK, false), budget));
            } catch (Halted halted) {
              return;
            }
          }
        };
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int index = 1; index < Math.min(jobs, schedules.size()); index++) {
      int lane = index;
      others.add(CompletableFuture.runAsync(() -> job.accept(lane), pool));
    }
    try {
      job.accept(0);
      others.forEach(CompletableFuture::join);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      next.set(schedules.size());
    }
    return List.copyOf(results.values());
  }

  @Override
  public void close() {
    pool.shutdown();
    stage.close();
    if (definition.player().workspace() == null) {
      workspace.close();
    }
  }
}
