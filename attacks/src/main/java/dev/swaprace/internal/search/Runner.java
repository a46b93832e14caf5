package dev.swaprace.internal.search;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.linux.Daemons;
import dev.swaprace.internal.options.Option;
import dev.swaprace.internal.report.Schedule;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Run schedules of one scenario, on as many sandboxes as there are jobs, within the budget. */
public final class Runner implements AutoCloseable {
  private final Subject subject;
  private final Map<String, Move> moves;
  private final Workspace workspace;
  private final Territory territory;
  private final int jobs;
  private final long deadline;
  private final ExecutorService pool;
  private Names.Known known = Names.Known.EVERYTHING;
  private boolean restartEachRun;
  private boolean scripted;

  Runner(Subject subject, Map<String, Move> moves) {
    this.subject = subject;
    this.moves = moves;
    deadline = System.nanoTime() + subject.options().budget().toNanos();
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

  public boolean outOfTime() {
    return System.nanoTime() - deadline > 0;
  }

  public RunResult run(Schedule schedule, Plan.Purpose purpose) {
    return run(workspace.lane(0), schedule, purpose);
  }

  /** Run clean once in each job's sandbox. */
  List<RunResult> runCleanInEach() {
    return IntStream.range(0, workspace.lanes())
        .mapToObj(index -> run(workspace.lane(index), Schedule.CLEAN, Plan.Purpose.CLEAN))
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

  private RunResult run(Lane lane, Schedule schedule, Plan.Purpose purpose) {
    return lane.use(
        () -> {
          if (restartEachRun) {
            lane.dropAll();
          }
          Run run = new Run(lane, new Plan(schedule, purpose, known, territory, moves, scripted));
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

  /**
   * Run schedules, and return their results in order. When the budget ends, the last ones are
   * missing.
   */
  public List<RunResult> runAll(List<Schedule> schedules) {
    Map<Integer, RunResult> results = new ConcurrentHashMap<>();
    AtomicInteger next = new AtomicInteger();
    IntConsumer job =
        index -> {
          int mine;
          while (!outOfTime() && (mine = next.getAndIncrement()) < schedules.size()) {
            results.put(mine, run(workspace.lane(index), schedules.get(mine), Plan.Purpose.ATTACK));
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
    return IntStream.range(0, results.size())
        .mapToObj(index -> requireNonNull(results.get(index)))
        .toList();
  }

  @Override
  public void close() {
    pool.shutdown();
    workspace.close();
  }
}
