package dev.swaprace.internal.intercept.jvm;

import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tell from a thread's stack whether it has work in hand. */
final class Idleness {
  /** The name of the copy of {@link TimerQueues}. */
  static final String QUEUES = "java/io/SwapraceTimerQueues";

  private Idleness() {}

  /** Ask {@link TimerQueues}, if this JVM has it. */
  @SuppressWarnings("unchecked")
  static Optional<Set<Integer>> tasksOf(Thread thread) {
    try {
      return ((Function<Thread, Optional<Set<Integer>>>)
              Class.forName(QUEUES.replace('/', '.'), true, null)
                  .asSubclass(Function.class)
                  .getConstructor()
                  .newInstance())
          .apply(thread);
    } catch (ReflectiveOperationException notInstalled) {
      return Optional.empty();
    }
  }

  /** Say whether a timer's thread waits for its next task. */
  static boolean betweenTasks(StackTraceElement[] stack) {
    return Stream.of(stack)
        .takeWhile(frame -> !frame.getMethodName().equals("run"))
        .anyMatch(Idleness::awaitsItsTime);
  }

  /**
   * Find the line at which a thread waits with no limit to be notified, as a hand-made pool's does.
   */
  static Optional<StackTraceElement> awaitsNotice(Thread.State state, StackTraceElement[] stack) {
    int own = (int) Stream.of(stack).takeWhile(Idleness::isJdk).count();
    return state == Thread.State.WAITING
            && own > 0
            && own < stack.length
            && stack[own - 1].getClassName().matches("java\\.lang\\.Object|.*\\$ConditionObject")
        ? Optional.of(stack[own])
        : Optional.empty();
  }

  /** Say whether a thread waits in one of the JDK's pools or timers, with no task to come. */
  static boolean inPool(Thread thread, Thread.State state, StackTraceElement[] stack) {
    if (state != Thread.State.WAITING && state != Thread.State.TIMED_WAITING) {
      return false;
    }
    for (StackTraceElement frame : stack) {
      String method = frame.getMethodName();
      if (awaitsItsTime(frame)) {
        return state == Thread.State.WAITING || tasksOf(thread).filter(Set::isEmpty).isPresent();
      }
      if (method.equals("run")) {
        return false;
      }
      if (frame.getClassName().startsWith("java.util.")
          && (method.equals("getTask") || method.equals("awaitWork"))) {
        return true;
      }
    }
    return false;
  }

  /** A timer, or a scheduled pool, that waits here with a limit may have a task to come. */
  private static boolean awaitsItsTime(StackTraceElement frame) {
    String type = frame.getClassName();
    String method = frame.getMethodName();
    return (type.equals("java.util.TimerThread") && method.equals("mainLoop"))
        || (type.endsWith("$DelayedWorkQueue") && (method.equals("take") || method.equals("poll")))
        || (type.equals("java.util.concurrent.DelayScheduler") && method.equals("loop"));
  }

  /**
   * Say whether a background thread waits for work: in a pool, at a queue or a socket, or in a
   * service of the JDK's own.
   */
  static boolean inBackground(Thread thread, Thread.State state, StackTraceElement[] stack) {
    if (stack.length == 0 || state == Thread.State.BLOCKED) {
      return false;
    }
    if (Stream.of(stack).anyMatch(Idleness::awaitsItsTime)) {
      return inPool(thread, state, stack);
    }
    boolean jdkAlone = Stream.of(stack).allMatch(Idleness::isJdk);
    if (state == Thread.State.RUNNABLE) {
      return stack[0].isNativeMethod()
          && (jdkAlone || stack[0].getMethodName().matches("wait|accept0?|epollWait0?"));
    }
    return jdkAlone
        || Stream.of(stack)
            .anyMatch(
                frame ->
                    frame.getClassName().endsWith("Queue")
                        && frame.getMethodName().matches("take|poll|remove"));
  }

  static boolean isJdk(StackTraceElement frame) {
    String module = frame.getModuleName();
    return module != null && (module.startsWith("java.") || module.startsWith("jdk."));
  }
}
