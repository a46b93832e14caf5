package dev.swaprace.internal.audit;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Site;
import java.util.List;
import java.util.function.Supplier;

/** Say who made a call. */
public sealed interface Caller {
  /**
   * Code that is audited.
   *
   * @param blamed the line that a flag stands on
   * @param call the same, with the library frames under it
   * @param position equal for two calls made inside one call of the JDK; empty for a command
   * @param callers gives the frames above the blamed one, while the call waits
   */
  record Audited(Site blamed, Site call, String position, Supplier<List<Frame>> callers)
      implements Caller {
    /** Take a JVM's frames, from the innermost library frame out to the one that is blamed. */
    public static Audited of(List<Frame> frames, String position, Supplier<List<Frame>> callers) {
      Frame blamed = frames.get(frames.size() - 1);
      return new Audited(
          new Site(blamed.label(), List.of(blamed)),
          new Site(blamed.label(), frames),
          position,
          callers);
    }
  }

  Caller TESTS = new LeftOut("by the tests themselves");
  Caller EXCLUDED = new LeftOut("in excluded code");

  /**
   * Code that is left out.
   *
   * @param whose to follow "5 calls", as in "by build tools"
   */
  record LeftOut(String whose) implements Caller {}
}
