package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Frame;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Find the code that made the call which a listener is looking at. */
public final class Callers {
  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), 16);
  private static final String BRIDGE = HookedMethod.BRIDGE.replace('/', '.');

  private Callers() {}

  /**
   * List up to so many frames outside the JDK and JNR, innermost first, down to the class that
   * started the target.
   */
  public static List<Frame> frames(int limit, Class<?> starter) {
    return WALKER.walk(
        stack -> {
          List<Frame> frames = new ArrayList<>();
          boolean belowBridge = false;
          for (Iterator<StackWalker.StackFrame> all = stack.iterator();
              frames.size() < limit && all.hasNext(); ) {
            StackWalker.StackFrame frame = all.next();
            Class<?> type = frame.getDeclaringClass();
            if (!belowBridge) {
              belowBridge = type.getName().equals(BRIDGE);
            } else if (type == starter) {
              break;
            } else if (!isPlatform(type)) {
              frames.add(Frame.of(frame.toStackTraceElement()));
            }
          }
          return frames;
        });
  }

  private static boolean isPlatform(Class<?> type) {
    String module = type.getModule().getName();
    String name = type.getName();
    return (module != null && (module.startsWith("java.") || module.startsWith("jdk.")))
        || name.startsWith("jdk.internal.")
        || name.startsWith("jnr.")
        || name.contains(HookTransformer.JNR_MARK);
  }
}
