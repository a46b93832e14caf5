package dev.swaprace.agent;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Start the agent. This is the only class that it puts on the host's class path: it loads all
 * others from a directory of its jar, and they see only the JDK.
 */
public final class Premain extends ClassLoader {
  private static final String NESTED = "META-INF/swaprace/";

  static {
    registerAsParallelCapable();
  }

  private final ZipFile jar;

  private Premain(ZipFile jar) {
    super("swaprace-agent", null);
    this.jar = jar;
  }

  /** Called by the JVM before {@code main}. */
  public static void premain(@Nullable String options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    File file = new File(Premain.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    new Premain(new ZipFile(file))
        .loadClass("dev.swaprace.internal.agent.Agent")
        .getMethod("start", String.class, Instrumentation.class)
        .invoke(null, options == null ? "" : options, instrumentation);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = getResourceAsStream(name.replace('.', '/').concat(".class"))) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = in.readAllBytes();
      // With no code source, coverage agents leave these classes alone.
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  @Override
  public @Nullable InputStream getResourceAsStream(String name) {
    ZipEntry entry = jar.getEntry(NESTED.concat(name));
    try {
      return entry == null ? null : jar.getInputStream(entry);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
