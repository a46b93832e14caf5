package dev.swaprace.internal.intercept.jvm;

import java.util.stream.Stream;

/** Tell from a thread's stack whether it has work in hand. */
final class Idleness {
  private Idleness() {}

  /** Say whether a thread waits in one of the JDK's pools or timers, with no task to come. */
  static boolean inPool(Thread.State state, StackTraceElement[] stack) {
    if (state != Thread.State.WAITING && state != Thread.State.TIMED_WAITING) {
      return false;
    }
    for (StackTraceElement frame : stack) {
      String method = frame.getMethodName();
      if (awaitsItsTime(frame)) {
        return state == Thread.State.WAITING;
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

  /** A timer, or a scheduled pool, that waits here with a limit has a task to come. */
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
  static boolean inBackground(Thread.State state, StackTraceElement[] stack) {
    if (stack.length == 0 || state == Thread.State.BLOCKED) {
      return false;
    }
    if (Stream.of(stack).anyMatch(Idleness::awaitsItsTime)) {
      return inPool(state, stack);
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
