package dev.swaprace.internal.targets.worker;

import dev.swaprace.internal.intercept.jvm.ProjectFrames;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Be what a worker runs again and again. */
interface Work {
  /** Run once, and say how it failed; or nothing. */
  String run(String test);

  /**
   * List the frames of the call that this thread is about to make, or give null if it is of no
   * interest.
   */
  @Nullable List<Frame> frames(Request request);

  /** List the frames of this thread, which is in a hook that is no path call. */
  default List<Frame> stack() {
    return Objects.requireNonNullElse(new ProjectFrames().read(), List.of());
  }

  /** See {@link dev.swaprace.internal.intercept.jvm.JvmListener#framework}. */
  default void entered(String hook) {}

  /** Say whether each run stands for a whole program, with its threads and shutdown hooks. */
  boolean isProgram();
}
