package dev.swaprace.internal.model.call;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Take a thread's frames, innermost first, and fold recursion away, so that a site is the same at
 * every depth.
 */
public final class StackBuilder {
  private static final int MAX_READ = 4000;
  private static final int MAX_KEPT = 64;

  private record Kept(Frame frame, Object function, @Nullable Object callee) {}

  private final List<Kept> kept = new ArrayList<>();
  private @Nullable Object callee;
  private boolean pastStandard;
  private int read;
  private String test = "";

  /** Say whether to go on. A stack that is read wrongly may have no end. */
  public boolean wantsMore() {
    return read++ < MAX_READ;
  }

  /**
   * Add the next frame. Of the standard library's, only those are kept that lie nearest to the
   * call.
   *
   * @param function equal for two frames of one function, and for no others
   */
  public void add(Frame frame, Object function) {
    if (frame.isStandard() && pastStandard) {
      return;
    }
    pastStandard |= !frame.isStandard();
    Kept next = new Kept(frame, function, callee);
    callee = function;
    for (int at = kept.size() - 1; at >= 0; at--) {
      Kept inner = kept.get(at);
      // A line that calls two functions is a decorator, and what lies between is a real caller.
      if (inner.function().equals(function)
          && !(inner.frame().equals(frame) && !Objects.equals(inner.callee(), next.callee()))) {
        kept.subList(at + 1, kept.size()).clear();
        return;
      }
    }
    kept.add(next);
  }

  /** Learn the name of the test that this thread runs. */
  public void inTest(String name) {
    test = name;
  }

  /** Give that name, or an empty one. */
  public String test() {
    return test;
  }

  public List<Frame> frames() {
    return kept.stream().limit(MAX_KEPT).map(Kept::frame).toList();
  }
}
