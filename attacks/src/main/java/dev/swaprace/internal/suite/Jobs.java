package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.swaprace.internal.system.linux.Daemons;
import dev.swaprace.internal.targets.runner.TestCase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Search several episodes at once, each job in a sandbox of its own. Episodes that have anything in
 * common take turns in the order that one job would give them, so the results are the same. A job
 * with nothing else to do starts the next one early, as far as it can go before its turn.
 */
final class Jobs implements AutoCloseable {
  /**
   * Hold one piece of work.
   *
   * @param shares all that it may have in common with others
   * @param test the one that it runs first
   * @param dear whether it waits for those that are not
   * @param work it must {@link Job#awaitTurn} before it touches what it shares
   */
  record Task(Set<String> shares, TestCase test, boolean dear, Consumer<Job> work) {}

  private static final Duration FOR_EVER = Duration.ofDays(3650);

  private final int count;
  private final Supplier<EpisodeSearch> start;
  private final List<Job> jobs;
  private final ExecutorService pool = Executors.newCachedThreadPool(Daemons.named("swaprace-job"));
  private final ReentrantReadWriteLock machine = new ReentrantReadWriteLock(true);
  private final Set<String> needingSockets = ConcurrentHashMap.newKeySet();
  private final AtomicInteger entered = new AtomicInteger();
  private final AtomicInteger left = new AtomicInteger();
  private final List<Task> waiting = new ArrayList<>();
  private final List<Task> running = new ArrayList<>();
  private final Set<Job> idle = new HashSet<>();

  /** The one job whose runner may still hold a port or a connection. */
  private @Nullable Job lastAlone;

  Jobs(int count, Supplier<EpisodeSearch> start) {
    this.count = count;
    this.start = start;
    jobs = Stream.generate(Job::new).limit(count).toList();
  }

  /** Run tests in one sandbox. */
  final class Job {
    private volatile @Nullable EpisodeSearch search;
    private @Nullable Task task;

    private EpisodeSearch search() {
      EpisodeSearch own = Objects.requireNonNullElseGet(search, start);
      search = own;
      return own;
    }

    private Optional<Duration> startOf(Task next) {
      return Optional.ofNullable(search).flatMap(own -> own.startOf(next.test()));
    }

    private boolean isReadyFor(Task next) {
      return startOf(next).isPresent();
    }

    /** Wait until no earlier task has anything in common with this job's. */
    void awaitTurn() {
      boolean unusedAlways = awaitTurn(FOR_EVER);
    }

    /** Say whether that has come. A task that needs to run alone is let in first. */
    boolean hasTurn() {
      return awaitTurn(Duration.ZERO);
    }

    private boolean awaitTurn(Duration most) {
      // The task that it waits for may need to run alone.
      boolean atWork = machine.getReadHoldCount() > 0;
      if (atWork) {
        machine.readLock().unlock();
      }
      try {
        return hasTurnWithin(requireNonNull(task), most);
      } finally {
        if (atWork) {
          machine.readLock().lock();
        }
      }
    }

    /**
     * Do some work with a test. It is done again with no other job at work if the test needs a
     * socket that others may need, or has failed beside them.
     */
    <T> T with(TestCase test, Function<EpisodeSearch, T> work, Predicate<T> failed) {
      EpisodeSearch own = search();
      if (count == 1) {
        return work.apply(own);
      }
      if (!needingSockets.contains(test.name())) {
        machine.readLock().lock();
        int gone = left.get();
        entered.incrementAndGet();
        try {
          own.besideOthers(true);
          T result = work.apply(own);
          boolean hadCompany = entered.get() - gone > 1;
          if (own.wasKeptFromSocket()) {
            needingSockets.add(test.name());
          } else if (!hadCompany || !failed.test(result)) {
            return result;
          }
          own.endRunners();
        } finally {
          left.incrementAndGet();
          machine.readLock().unlock();
        }
      }
      awaitTurn();
      machine.writeLock().lock();
      try {
        if (lastAlone != null && !equals(lastAlone)) {
          lastAlone.search().endRunners();
        }
        lastAlone = this;
        own.besideOthers(false);
        return work.apply(own);
      } finally {
        machine.writeLock().unlock();
      }
    }
  }

  /** Hand out some tasks, and wait for them all. */
  void run(List<Task> tasks) {
    synchronized (this) {
      waiting.addAll(tasks);
    }
    try {
      CompletableFuture.allOf(
              jobs.stream()
                  .limit(tasks.size())
                  .map(job -> CompletableFuture.runAsync(() -> serve(job), pool))
                  .toArray(CompletableFuture[]::new))
          .join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void serve(Job job) {
    for (Task task; (task = take(job)) != null; ) {
      boolean ended = false;
      job.task = task;
      try {
        task.work().accept(job);
        ended = true;
      } finally {
        done(task, ended);
      }
    }
  }

  private synchronized boolean hasTurnWithin(Task task, Duration most) {
    long end = System.nanoTime() + most.toNanos();
    while (running.stream()
        .takeWhile(other -> !other.equals(task))
        .anyMatch(earlier -> !Collections.disjoint(earlier.shares(), task.shares()))) {
      long left = end - System.nanoTime();
      if (left <= 0) {
        return false;
      }
      try {
        NANOSECONDS.timedWait(this, left);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException();
      }
    }
    return true;
  }

  private synchronized void done(Task task, boolean well) {
    running.remove(task);
    if (!well) {
      waiting.clear();
    }
    notifyAll();
  }

  private synchronized @Nullable Task take(Job job) {
    while (!waiting.isEmpty()) {
      Optional<Task> next = choose(job);
      if (next.isPresent()) {
        waiting.remove(next.get());
        running.add(next.get());
        notifyAll();
        return next.get();
      }
      idle.add(job);
      try {
        wait();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return null;
      } finally {
        idle.remove(job);
      }
    }
    return null;
  }

  /** A new runner costs more than most searches, so a task goes to a job that has its runner. */
  private Optional<Task> choose(Job job) {
    Set<String> taken = new HashSet<>();
    running.forEach(task -> taken.addAll(task.shares()));
    List<Task> ready = new ArrayList<>();
    for (Task task : waiting) {
      if (Collections.disjoint(taken, task.shares())
          && (ready.isEmpty() || ready.get(0).dear() == task.dear())) {
        ready.add(task);
      }
      taken.addAll(task.shares());
    }
    if (ready.isEmpty()) {
      return Optional.of(waiting.get(0))
          .filter(task -> job.isReadyFor(task) || !isSlowToStart(task));
    }
    return ready.stream()
        .filter(job::isReadyFor)
        .findFirst()
        .or(
            () ->
                ready.stream()
                    .filter(task -> idle.stream().noneMatch(other -> other.isReadyFor(task)))
                    .findFirst());
  }

  /**
   * Those behind such a task would wait longer for a second runner than for the one that there is.
   */
  private boolean isSlowToStart(Task task) {
    return jobs.stream()
        .flatMap(job -> job.startOf(task).stream())
        .anyMatch(start -> start.compareTo(KeptRunners.SLOW_START) > 0);
  }

  @Override
  public void close() {
    pool.shutdown();
    jobs.forEach(job -> Optional.ofNullable(job.search).ifPresent(EpisodeSearch::close));
  }
}
