package dev.swaprace.internal.intercept.jvm;

import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.JvmFrames;
import dev.swaprace.internal.model.call.StackBuilder;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Find the code that made the call which a listener is looking at. */
public final class Callers {
  private static final StackWalker WALKER =
      StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), 16);
  static final String BRIDGE = HookedMethod.BRIDGE.replace('/', '.');

  private Callers() {}

  /**
   * List the frames outside the JDK and JNR, innermost first, down to the class that started the
   * target.
   */
  public static List<Frame> frames(Class<?> starter) {
    return WALKER.walk(
        all -> {
          StackBuilder stack = new StackBuilder();
          boolean belowBridge = false;
          for (Iterator<StackWalker.StackFrame> frames = all.iterator();
              frames.hasNext() && stack.wantsMore(); ) {
            StackWalker.StackFrame frame = frames.next();
            Class<?> type = frame.getDeclaringClass();
            if (!belowBridge) {
              belowBridge = type.getName().equals(BRIDGE);
            } else if (type == starter
                || (JvmFrames.endsAt(type.getName()) && !stack.frames().isEmpty())) {
              break;
            } else if (!isPlatform(type)) {
              stack.add(
                  JvmFrames.marked(
                      Frame.of(frame.toStackTraceElement()).at(frame.getByteCodeIndex())),
                  List.of(type, frame.getMethodName(), frame.getDescriptor()));
            }
          }
          return JvmFrames.withLibraries(stack.frames());
        });
  }

  static boolean isPlatform(Class<?> type) {
    String module = type.getModule().getName();
    String name = type.getName();
    return (module != null && (module.startsWith("java.") || module.startsWith("jdk.")))
        || name.startsWith("jdk.internal.")
        || name.startsWith("jnr.")
        || name.contains(HookTransformer.JNR_MARK);
  }
}
