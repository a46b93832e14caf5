package dev.swaprace.internal.agent;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Set;

/**
 * Run something as the JVM's last act. An ordinary shutdown hook runs beside the host's own: it
 * would miss their calls, and to fail the build it would have to cut them short.
 */
final class LastHook {
  private static final String ACCESS = "jdk.internal.access";

  /**
   * The JDK has ten slots, run in order. It uses the first three, the second for ordinary hooks.
   */
  private static final int LAST_SLOT = 9;

  private static final int FIRST_FREE_SLOT = 3;

  private LastHook() {}

  /** Run it last, or else as an ordinary hook. Say whether it is last. */
  static boolean add(Instrumentation instrumentation, Runnable hook) {
    try {
      register(instrumentation, hook);
      return true;
    } catch (ReflectiveOperationException | RuntimeException e) {
      Runtime.getRuntime().addShutdownHook(new Thread(hook, "swaprace-agent-exit"));
      return false;
    }
  }

  private static void register(Instrumentation instrumentation, Runnable hook)
      throws ReflectiveOperationException {
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of(ACCESS, Set.of(LastHook.class.getModule())),
        Map.of(),
        Set.of(),
        Map.of());
    Object lang =
        Class.forName(ACCESS + ".SharedSecrets").getMethod("getJavaLangAccess").invoke(null);
    Method register =
        Class.forName(ACCESS + ".JavaLangAccess")
            .getMethod("registerShutdownHook", int.class, boolean.class, Runnable.class);
    for (int slot = LAST_SLOT; ; slot--) {
      try {
        register.invoke(lang, slot, false, hook);
        return;
      } catch (InvocationTargetException taken) {
        if (slot == FIRST_FREE_SLOT) {
          throw taken;
        }
      }
    }
  }
}
