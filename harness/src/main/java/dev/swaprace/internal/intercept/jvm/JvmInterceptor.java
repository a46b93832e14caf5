package dev.swaprace.internal.intercept.jvm;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Intercept the path calls of this JVM. */
public final class JvmInterceptor {
  /** Stop listening when closed. */
  public interface Subscription extends AutoCloseable {
    @Override
    void close();
  }

  /** Holds what went wrong at install, so that whoever arrives second refuses too. */
  private static final String PROBLEMS = "swaprace.interceptor.problems";

  private final Method listen;

  private JvmInterceptor(Method listen) {
    this.listen = listen;
  }

  /**
   * Hook this JVM unless the agent or an earlier call did, and test the hooks.
   *
   * @throws UnsupportedSystemException if any path call would go unseen
   */
  public static synchronized JvmInterceptor install(Supplier<Instrumentation> instrumentation) {
    Arch.requireSupported();
    Collection<String> problems = new LinkedHashSet<>();
    try {
      if (bridge() == null) {
        problems.addAll(Installer.install(instrumentation.get()));
      }
      JvmInterceptor interceptor =
          new JvmInterceptor(
              requireNonNull(bridge()).getMethod("listen", Object.class, boolean.class));
      SelfTest test = new SelfTest();
      // The first pass loads the listener's classes, which must not happen inside a class loader's
      // own call.
      new Translator(test)
          .applyAsInt(Hooks.DISPATCHER + ".stat", new Object[] {new byte[] {'/'}, ""});
      new Translator(test).accept(Hooks.DISPATCHER + ".stat", -Errno.ENOENT.number);
      try (Subscription unused = interceptor.listen(test)) {
        problems.addAll(test.run());
      }
      if (problems.isEmpty() && System.getProperty(PROBLEMS) == null) {
        return interceptor;
      }
    } catch (ReflectiveOperationException
        | IOException
        | UnmodifiableClassException
        | RuntimeException
        | LinkageError e) {
      problems.add(Text.summary(e));
    }
    String all = System.getProperty(PROBLEMS, String.join("; ", problems));
    System.setProperty(PROBLEMS, all);
    throw new UnsupportedSystemException(
        "The interceptor failed its self-test on Java "
            + Runtime.version().feature()
            + ": "
            + all
            + ". Use JDK 17, 21 or 25, start the JVM with -javaagent:swaprace-agent.jar, or run the"
            + " target as a command.");
  }

  private static @Nullable Class<?> bridge() {
    try {
      return Class.forName(HookedMethod.BRIDGE.replace('/', '.'), true, null);
    } catch (ClassNotFoundException notInstalled) {
      return null;
    }
  }

  public Subscription listen(JvmListener listener) {
    Translator translator = new Translator(listener);
    set(translator, true);
    return () -> set(translator, false);
  }

  private void set(Translator translator, boolean on) {
    try {
      listen.invoke(null, translator, on);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
