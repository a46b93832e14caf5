package dev.swaprace.internal.targets.worker;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Start a worker. This is the only class of Swaprace on the target's class path: it gets the
 * instrumentation, and loads the rest apart from the target's libraries.
 */
public final class WorkerBoot {
  private static final AtomicReference<Instrumentation> INSTRUMENTATION = new AtomicReference<>();

  private WorkerBoot() {}

  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    INSTRUMENTATION.set(instrumentation);
  }

  /** Take the URLs of Swaprace's classes. */
  public static void main(String[] locations) throws IOException, ReflectiveOperationException {
    URL[] urls = new URL[locations.length];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = URI.create(locations[i]).toURL();
    }
    new URLClassLoader(urls, ClassLoader.getPlatformClassLoader())
        .loadClass("dev.swaprace.internal.targets.worker.WorkerMain")
        .getMethod("serve", Instrumentation.class)
        .invoke(null, INSTRUMENTATION.get());
  }
}
