package dev.swaprace.internal.intercept.jvm;

import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TimerTask;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Function;

/**
 * List the identity hashes of the tasks that a timer's thread has yet to run. Its stack cannot
 * tell, since it waits for a cancelled task as for any other. A copy of this class is defined in
 * {@code java.base}, whose private fields it can then read. So it names only JDK types, and has no
 * lambda and no nested class.
 */
public final class TimerQueues implements Function<Thread, Optional<Set<Integer>>> {
  private static final int CANCELLED = 3;

  /** Give nothing for any other thread, and for a pool that has a task in hand. */
  @Override
  public Optional<Set<Integer>> apply(Thread thread) {
    try {
      return thread.getClass().getName().equals("java.util.TimerThread")
          ? Optional.of(ofTimer(read(thread, "queue")))
          : ofPool(thread);
    } catch (ReflectiveOperationException | RuntimeException otherLayout) {
      return Optional.empty();
    }
  }

  private static Set<Integer> ofTimer(Object queue) throws ReflectiveOperationException {
    Set<Integer> tasks = new HashSet<>();
    synchronized (queue) {
      for (Object task : (Object[]) read(queue, "queue")) {
        if (task != null && !read(TimerTask.class, task, "state").equals(CANCELLED)) {
          tasks.add(System.identityHashCode(task));
        }
      }
    }
    return tasks;
  }

  private static Optional<Set<Integer>> ofPool(Thread thread) throws ReflectiveOperationException {
    Object worker =
        Runtime.version().feature() < 19
            ? read(Thread.class, thread, "target")
            : read(read(Thread.class, thread, "holder"), "task");
    if (worker == null
        || !worker.getClass().getName().equals("java.util.concurrent.ThreadPoolExecutor$Worker")
        || !(read(worker, "this$0") instanceof ScheduledThreadPoolExecutor pool)
        || pool.getActiveCount() > 0) {
      return Optional.empty();
    }
    Set<Integer> tasks = new HashSet<>();
    for (Runnable task : pool.getQueue()) {
      if (!(task instanceof Future<?> future && future.isDone())) {
        tasks.add(System.identityHashCode(task));
      }
    }
    return Optional.of(tasks);
  }

  private static Object read(Object owner, String name) throws ReflectiveOperationException {
    return read(owner.getClass(), owner, name);
  }

  private static Object read(Class<?> type, Object owner, String name)
      throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(owner);
  }
}
