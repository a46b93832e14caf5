package dev.swaprace.internal.targets.inprocess;

import dev.swaprace.internal.intercept.jvm.HeldPaths;
import dev.swaprace.internal.intercept.jvm.ProjectFrames;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.note.Note;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Report what a lambda leaves to the end of the JVM, which no run of it can reach. */
final class ExitWork {
  private static final String REMEDY = " Race the code with Command.java, or as a command.";

  private final CallHandler handler;

  /** Each with whether a library added it. */
  private final Map<Thread, Boolean> hooks = new ConcurrentHashMap<>();

  ExitWork(CallHandler handler) {
    this.handler = handler;
  }

  void deletes(String path) {
    if (handler.concerns(new File(path).getAbsolutePath())) {
      handler.gap(
          "The target uses deleteOnExit. That deletion comes when the JVM ends, and was not raced."
              + REMEDY);
    }
  }

  /** Learn of a hook that this thread is about to add. */
  void adds(Thread hook) {
    List<Frame> frames = new ProjectFrames().read();
    hooks.put(
        hook, frames == null || frames.isEmpty() || frames.get(0).owner() == Frame.Owner.LIBRARY);
  }

  /**
   * Report the hooks that the run has not removed again. A library's gets only a note, unless it
   * holds a path that is attacked: a logger adds one in whichever test first uses it.
   */
  void end() {
    hooks.forEach(
        (hook, ofLibrary) -> {
          if (!isStillAdded(hook)) {
            return;
          }
          if (!ofLibrary) {
            handler.gap("The target adds a shutdown hook, whose calls were not raced." + REMEDY);
          } else if (HeldPaths.of(hook).stream().anyMatch(handler::concerns)) {
            handler.gap(
                "A library adds a shutdown hook that holds a path in the root. Its calls come when"
                    + " the JVM ends, and were not raced."
                    + REMEDY);
          } else {
            handler.note(
                Note.Topic.UNTESTED.note(
                    "A library adds a shutdown hook, whose calls were not raced." + REMEDY));
          }
        });
  }

  private static boolean isStillAdded(Thread hook) {
    try {
      boolean added = Runtime.getRuntime().removeShutdownHook(hook);
      if (added) {
        Runtime.getRuntime().addShutdownHook(hook);
      }
      return added;
    } catch (IllegalStateException shuttingDown) {
      return false;
    }
  }
}
