package dev.swaprace.internal.search;

import dev.swaprace.internal.linux.Daemons;
import dev.swaprace.internal.linux.SystemException;
import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.run.Interruption;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.Territory;
import dev.swaprace.internal.sandbox.Lane;
import dev.swaprace.internal.sandbox.Workspace;
import dev.swaprace.internal.text.UsageException;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Run schedules of one scenario, on as many sandboxes as there are jobs, within the budget. */
public final class Runner implements AutoCloseable {
  private final Subject subject;
  private final Map<String, Move> moves;
  private final Workspace workspace;
  private final Territory territory;
  private final int jobs;
  private final Budget budget;
  private final ExecutorService pool;
  private Names.Known known = Names.Known.EVERYTHING;
  private boolean restartEachRun;
  private boolean scripted;
  private volatile boolean cutShort;
  private volatile @Nullable String failure;

  Runner(Subject subject, Map<String, Move> moves, Budget budget) {
    this.subject = subject;
    this.moves = moves;
    this.budget = budget;
    territory = new Territory(subject.options());
    jobs = subject.options().number(Option.JOBS, 1);
    pool = Executors.newCachedThreadPool(Daemons.named("swaprace-job"));
    workspace = new Workspace(subject.options());
  }

  Territory territory() {
    return territory;
  }

  void know(Names.Known names) {
    known = names;
  }

  void restartEachRun() {
    restartEachRun = true;
  }

  void followScript() {
    scripted = true;
  }

  /**
   * Say whether to start no more schedules: the budget is spent, or there is a {@link #failure}.
   */
  public boolean outOfTime() {
    return budget.isSpent() || failure != null;
  }

  /** Say whether a run was still going half a time-out after the budget ended. */
  boolean cutShort() {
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

  /** Run clean, and say whether the target reads its standard input. */
  boolean readsInput() {
    return run(0, plan(Schedule.CLEAN, Plan.Purpose.CLEAN, true), budget).inputRead();
  }

  private Plan plan(Schedule schedule, Plan.Purpose purpose, boolean watchInput) {
    return new Plan(schedule, purpose, known, territory, moves, scripted, watchInput);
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
    try {
      if (failure == null && !limit.isCutOff()) {
        RunResult result = play(workspace.lane(job), plan, limit.cutOff());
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
      failure = Run.trouble(e);
    }
    throw new Halted();
  }

  private RunResult play(Lane lane, Plan plan, long cutOff) {
    return lane.use(
        cutOff,
        () -> {
          if (restartEachRun) {
            lane.dropAll();
          }
          Run run = new Run(lane, plan);
          try {
            subject.player().play(run);
            return run.finish(null);
          } catch (UsageException | CancellationException e) {
            throw e;
          } catch (Throwable e) {
            return run.finish(e);
          }
        });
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
    workspace.close();
  }
}
