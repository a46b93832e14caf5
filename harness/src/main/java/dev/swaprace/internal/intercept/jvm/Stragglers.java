package dev.swaprace.internal.intercept.jvm;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Wait for the work that a target left to other threads, since its calls belong to the run. One
 * instance serves all runs of a scenario, and learns which older threads work for the target.
 */
public final class Stragglers {
  /** In the clean runs every thread is looked at, to find the pools that the target uses. */
  private static final int THOROUGH_RUNS = 3;

  /** A service that wakes when the time is up, as the JDK's cleaner may, gets this long to rest. */
  private static final long GRACE_NANOS = 100_000_000;

  private final Set<Thread> helpers =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
  private final Set<Thread> virtual = ConcurrentHashMap.newKeySet();

  /** The kinds of background thread that never come to rest, and are no longer waited for. */
  private final Set<String> endless = new HashSet<>();

  private final Set<Thread> resting = new HashSet<>();

  /** The lines at which a thread has waited in vain, and so has no work in hand. */
  private final Set<StackTraceElement> idleAt = new HashSet<>();

  /** The tasks that older timers had at the start, which are not this run's. */
  private final Map<Thread, Set<Integer>> earlier = new HashMap<>();

  /** Those of any start so far. A task that repeats may be in hand, and so unseen, at one start. */
  private final Set<Integer> everEarlier = new HashSet<>();

  private Set<Thread> before = Set.of();
  private volatile Thread runner = Thread.currentThread();
  private volatile boolean helped;
  private volatile boolean cancelled;
  private int runs;

  /** Start a run whose target is on this thread. */
  public void begin() {
    runner = Thread.currentThread();
    before = threads();
    virtual.clear();
    resting.clear();
    if (runs++ < THOROUGH_RUNS) {
      before.stream()
          .filter(
              thread -> Idleness.inBackground(thread, thread.getState(), thread.getStackTrace()))
          .forEach(resting::add);
    }
    earlier.clear();
    for (Thread thread : before) {
      if (runs <= THOROUGH_RUNS || (helped && helpers.contains(thread))) {
        Idleness.tasksOf(thread)
            .filter(tasks -> !tasks.isEmpty() && Idleness.betweenTasks(thread.getStackTrace()))
            .ifPresent(tasks -> earlier.put(thread, tasks));
      }
    }
    earlier.values().forEach(everEarlier::addAll);
  }

  /** Learn of a virtual thread that the current thread starts, unless that is another test's. */
  public void startedVirtual(Thread thread) {
    Thread starter = Thread.currentThread();
    boolean ours =
        starter.equals(runner)
            || (starter.getClass().getName().equals("java.lang.VirtualThread")
                ? virtual.contains(starter) || helpers.contains(starter)
                : !isAnotherTest(starter.getStackTrace()));
    if (ours) {
      virtual.add(thread);
    }
  }

  private static boolean isAnotherTest(StackTraceElement[] stack) {
    return Stream.of(stack)
        .anyMatch(frame -> frame.getClassName().startsWith("org.junit.platform."));
  }

  /** Learn that the current thread makes a call in the sandbox. */
  public void called() {
    if (!Thread.currentThread().equals(runner)) {
      helpers.add(Thread.currentThread());
      helped = true;
    }
  }

  public void cancel() {
    cancelled = true;
  }

  /** List the platform threads, but for this one, Swaprace's own and the JVM's own. */
  private static Set<Thread> threads() {
    ThreadGroup top = Thread.currentThread().getThreadGroup();
    while (top.getParent() != null) {
      top = top.getParent();
    }
    Thread[] all = new Thread[2 * top.activeCount() + 8];
    Set<Thread> threads = new HashSet<>();
    for (Thread thread : Arrays.asList(all).subList(0, top.enumerate(all))) {
      if (!top.equals(thread.getThreadGroup())
          && !thread.getName().startsWith("swaprace-")
          && !servesVirtualThreads(thread)) {
        threads.add(thread);
      }
    }
    threads.remove(Thread.currentThread());
    return threads;
  }

  /** Virtual threads are watched themselves, so their carriers and timers need not be. */
  private static boolean servesVirtualThreads(Thread thread) {
    ThreadGroup group = thread.getThreadGroup();
    return thread.getName().startsWith("VirtualThread-")
        || (group != null && group.getName().equals("CarrierThreads"));
  }

  /**
   * Wait until every thread that may work for the target has ended or rests. Return the name of a
   * new one that is still busy at the deadline. A daemon or an older thread may be a service that
   * never rests: it gets half the time-out, and is then passed to {@code leftBehind}.
   */
  public @Nullable String await(long deadline, long timeout, Consumer<String> leftBehind) {
    long patience = System.nanoTime() + Math.min(timeout / 2, deadline - System.nanoTime());
    Map<Thread, Long> dueAt = new HashMap<>();
    // A thread that was just handed work still looks idle, so all must look so twice in a row.
    for (int quiet = 0; !cancelled; ) {
      Set<Thread> watched = watched();
      List<Thread> busy = watched.stream().filter(this::isBusy).toList();
      helpers.addAll(busy);
      quiet = busy.isEmpty() ? quiet + 1 : 0;
      if (watched.isEmpty() || quiet == 2) {
        return null;
      }
      for (Thread thread : busy) {
        if (mustEnd(thread) && System.nanoTime() - deadline > 0) {
          return name(thread);
        }
        long now = System.nanoTime();
        if (!mustEnd(thread)
            && now - patience > 0
            && now - dueAt.computeIfAbsent(thread, unused -> now + GRACE_NANOS) > 0) {
          giveUp(thread, leftBehind);
        }
      }
      Thread awaited = busy.isEmpty() ? watched.iterator().next() : busy.get(0);
      try {
        awaited.join(busy.isEmpty() ? 2 : 1);
      } catch (InterruptedException e) {
        return name(awaited);
      }
    }
    return null;
  }

  private void giveUp(Thread thread, Consumer<String> leftBehind) {
    Idleness.awaitsNotice(thread.getState(), thread.getStackTrace())
        .ifPresentOrElse(
            idleAt::add,
            () -> {
              endless.add(kind(thread));
              leftBehind.accept(name(thread).replaceAll("\\d+", "N"));
            });
  }

  private Set<Thread> watched() {
    Set<Thread> watched = threads();
    watched.removeAll(before);
    watched.addAll(virtual);
    helpers.addAll(watched);
    watched.addAll(resting);
    watched.addAll(earlier.keySet());
    if (helped) {
      watched.addAll(List.of(helpers.toArray(new Thread[0])));
    }
    watched.removeIf(thread -> !thread.isAlive() || thread.equals(runner));
    return watched;
  }

  private boolean mustEnd(Thread thread) {
    return virtual.contains(thread) || (!thread.isDaemon() && !before.contains(thread));
  }

  private boolean isBusy(Thread thread) {
    Thread.State state = thread.getState();
    StackTraceElement[] stack = thread.getStackTrace();
    if (!thread.isDaemon() && !before.contains(thread)) {
      return !Idleness.inPool(thread, state, stack);
    }
    return !isAnotherTest(stack)
        && !Idleness.inPool(thread, state, stack)
        && !Idleness.inBackground(thread, state, stack)
        && (mustEnd(thread)
            || !(hasOnlyOlderTasks(thread, stack)
                || Idleness.awaitsNotice(state, stack).filter(idleAt::contains).isPresent()
                || (!endless.isEmpty() && endless.contains(kind(thread)))));
  }

  /** Once an older task has run, a new one may be its successor and not the target's. */
  private boolean hasOnlyOlderTasks(Thread thread, StackTraceElement[] stack) {
    Set<Integer> older = earlier.getOrDefault(thread, Set.of());
    return Idleness.betweenTasks(stack)
        && Idleness.tasksOf(thread)
            .filter(tasks -> everEarlier.containsAll(tasks) || !tasks.containsAll(older))
            .isPresent();
  }

  /** Tell a service from other threads by its name and its code. */
  private static String kind(Thread thread) {
    return thread.getName().replaceAll("\\d+", "")
        + Stream.of(thread.getStackTrace())
            .filter(frame -> !Idleness.isJdk(frame))
            .reduce((inner, outer) -> outer)
            .map(frame -> frame.getClassName() + "#" + frame.getMethodName())
            .orElse("");
  }

  private static String name(Thread thread) {
    return thread.getName().isEmpty() ? "virtual" : thread.getName();
  }
}
