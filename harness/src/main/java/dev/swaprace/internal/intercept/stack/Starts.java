package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Recent;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Match the stacks that a JVM sends before it starts a process with the processes that follow. */
final class Starts {
  private static final int MAX_KEPT = 1024;

  /** By the starting thread, oldest first. */
  private final Map<Integer, List<Frame>> announced = new LinkedHashMap<>();

  private final Map<Integer, List<Frame>> byProcess = new Recent<>(MAX_KEPT);

  synchronized void announce(int thread, List<Frame> frames) {
    announced.remove(thread);
    announced.put(thread, frames);
  }

  synchronized boolean isEmpty() {
    return announced.isEmpty() && byProcess.isEmpty();
  }

  /** Give the stack that started a process, or null if it is no such JVM's own child. */
  synchronized @Nullable List<Frame> of(int process) {
    if (!announced.isEmpty() && !byProcess.containsKey(process)) {
      int parent = Fs.parentOf(process);
      // Not every kernel lists a thread's children. The latest start is then the best guess.
      announced.keySet().stream()
          .filter(thread -> Fs.processOf(thread) == parent)
          .reduce((earlier, later) -> hasChild(earlier, process) ? earlier : later)
          .ifPresent(thread -> byProcess.put(process, announced.remove(thread)));
    }
    return byProcess.get(process);
  }

  private static boolean hasChild(int thread, int process) {
    return Fs.childrenOf(thread).contains(process);
  }
}
