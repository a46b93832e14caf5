package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Frame;
import java.util.List;

/** Say who made a call. */
public sealed interface Caller {
  /**
   * Code that is audited.
   *
   * @param frames from the innermost library frame out to the one that is blamed; none for a
   *     command
   * @param position equal for two calls made inside one call of the JDK; empty for a command
   */
  record Audited(List<Frame> frames, String position) implements Caller {}

  /**
   * Code that is left out.
   *
   * @param whose to follow "5 calls", as in "by build tools"
   */
  record LeftOut(String whose) implements Caller {}
}
