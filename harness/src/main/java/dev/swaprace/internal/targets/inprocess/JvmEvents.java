package dev.swaprace.internal.targets.inprocess;

import dev.swaprace.internal.intercept.jvm.JvmListener;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.note.Note;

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
              Note.Topic.AT_EXIT.note(
                  "The target uses deleteOnExit. Those deletions come when the JVM ends and were"
                      + " not tested: run the program as a command to cover them."));
        }
      }
      case LEAVES_THREAD ->
          handler.gap(
              "The thread \""
                  + detail
                  + "\" was still at work, or had a task to come, after half the time-out, so its"
                  + " later calls were not raced. Make the target wait for it or stop it, or raise"
                  + " --timeout. If it is meant to die with the JVM, race the program as a"
                  + " command.");
      case ADDS_SHUTDOWN_HOOK, EXITS, STARTS_VIRTUAL_THREAD -> {}
    }
  }
}
