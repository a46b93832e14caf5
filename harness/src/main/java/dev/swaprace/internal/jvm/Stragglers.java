package dev.swaprace.internal.jvm;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Wait for the threads that a target started and did not join, since their calls belong to its run.
 */
public final class Stragglers {
  private final List<Thread> before = threads();

  private static List<Thread> threads() {
    Thread[] all = new Thread[Thread.activeCount() + 8];
    return Arrays.asList(all).subList(0, Thread.enumerate(all));
  }

  /**
   * Wait until every new thread has ended or idles in a pool. Return the name of one that is still
   * busy at the deadline.
   */
  public @Nullable String await(long deadline) {
    // A thread that was just handed work still looks idle, so all must look so twice in a row.
    for (int quiet = 0; ; ) {
      List<Thread> started =
          threads().stream()
              .filter(thread -> !thread.isDaemon() && !before.contains(thread))
              .toList();
      Thread busy = started.stream().filter(thread -> !idles(thread)).findFirst().orElse(null);
      quiet = busy == null ? quiet + 1 : 0;
      if (started.isEmpty() || quiet == 2) {
        return null;
      }
      if (busy != null && System.nanoTime() - deadline > 0) {
        return busy.getName();
      }
      Thread awaited = busy != null ? busy : started.get(0);
      try {
        awaited.join(busy != null ? 1 : 2);
      } catch (InterruptedException e) {
        return awaited.getName();
      }
    }
  }

  /** A timer, or a scheduled pool, that waits with a limit has a task to come. */
  private static boolean idles(Thread thread) {
    Thread.State state = thread.getState();
    if (state != Thread.State.WAITING && state != Thread.State.TIMED_WAITING) {
      return false;
    }
    boolean inTask = false;
    for (StackTraceElement frame : thread.getStackTrace()) {
      String type = frame.getClassName();
      String method = frame.getMethodName();
      if ((type.equals("java.util.TimerThread") && method.equals("mainLoop"))
          || (type.endsWith("$DelayedWorkQueue") && method.equals("take"))) {
        return state == Thread.State.WAITING && !inTask;
      }
      inTask |= method.equals("run");
      if (type.startsWith("java.util.")
          && (method.equals("getTask") || method.equals("awaitWork"))) {
        return true;
      }
    }
    return false;
  }
}
