package dev.swaprace.internal.jvm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Wait for the threads that a target started and did not join, since their calls belong to its run.
 */
public final class Stragglers {
  private static final Set<String> IDLE_IN = Set.of("getTask", "awaitWork", "mainLoop");

  private final List<Thread> before = threads();

  private static List<Thread> threads() {
    Thread[] all = new Thread[Thread.activeCount() + 8];
    return Arrays.asList(all).subList(0, Thread.enumerate(all));
  }

  /**
   * Wait until each new thread has ended or idles in a pool. Return the name of one that is still
   * busy at the deadline.
   */
  public @Nullable String await(long deadline) {
    List<Thread> waitedFor = new ArrayList<>(before);
    for (boolean again = true; again; ) {
      again = false;
      for (Thread thread : threads()) {
        if (!thread.isDaemon() && !waitedFor.contains(thread)) {
          if (!settles(thread, deadline)) {
            return thread.getName();
          }
          waitedFor.add(thread);
          again = true;
        }
      }
    }
    return null;
  }

  private static boolean settles(Thread thread, long deadline) {
    try {
      while (thread.isAlive()
          && Arrays.stream(thread.getStackTrace())
              .noneMatch(
                  frame ->
                      IDLE_IN.contains(frame.getMethodName())
                          && frame.getClassName().startsWith("java.util."))) {
        if (System.nanoTime() - deadline > 0) {
          return false;
        }
        thread.join(1);
      }
      return true;
    } catch (InterruptedException e) {
      return false;
    }
  }
}
