package dev.swaprace.internal.targets.inprocess;

import dev.swaprace.internal.intercept.jvm.JvmListener;
import dev.swaprace.internal.model.call.CallHandler;

/** Tell a handler what the events of a JVM mean for the verdict. */
public final class JvmEvents {
  private JvmEvents() {}

  public static void report(JvmListener.Event event, String detail, CallHandler handler) {
    switch (event) {
      case STARTS_PROCESS ->
          handler.gap(
              "The target starts a process ("
                  + detail
                  + "), whose calls cannot be seen from inside the JVM. Race it with Command.java,"
                  + " or as a command.");
      case UNREADABLE_CALL ->
          handler.gap(
              "The target calls "
                  + detail
                  + ", which the interceptor cannot read. Run the whole program as a command.");
      case DELETES_ON_EXIT -> {
        if (handler.concerns(detail)) {
          handler.note(
              "The target uses deleteOnExit. Those deletions come when the JVM ends and were not"
                  + " tested: run the program as a command to cover them.");
        }
      }
      case ADDS_SHUTDOWN_HOOK ->
          handler.note(
              "The target adds a shutdown hook, which was not tested. Race it with Command.java, or"
                  + " as a command, to cover that.");
      case LEAVES_THREAD ->
          handler.note(
              "The thread \""
                  + detail
                  + "\" was still at work after half the time-out, so what it does later was not"
                  + " tested. If that is the target's work, wait for it in the target, or raise"
                  + " --timeout.");
      case EXITS, STARTS_VIRTUAL_THREAD -> {}
    }
  }
}
