package dev.swaprace.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Start the agent. This is the only class that it puts on the host's class path: it loads all
 * others from a directory of its jar, and they see only the JDK.
 */
public final class Premain extends ClassLoader {
  private static final String NESTED = "META-INF/swaprace/";

  private static final int RACE_ARGUMENTS = 5;

  static {
    registerAsParallelCapable();
  }

  private final ZipFile jar;

  private Premain(ZipFile jar) {
    super(jar.getName(), null);
    this.jar = jar;
  }

  /** Called by the JVM before {@code main}. */
  public static void premain(@Nullable String options, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    new Premain(new ZipFile(ownJar()))
        .loadClass("dev.swaprace.internal.agent.Agent")
        .getMethod("start", String.class, Instrumentation.class)
        .invoke(null, options == null ? "" : options, instrumentation);
  }

  /** Race the tests that the agent has seen. The agent starts this in a JVM of its own. */
  public static void main(String[] arguments)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    if (arguments.length != RACE_ARGUMENTS) {
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8)
          .println(
              "swaprace-agent: This jar is no program. Give it to a JVM with -javaagent, or use the"
                  + " command swaprace.");
      System.exit(2);
    }
    // These classes need a code source, from which a worker JVM can load them too.
    ClassLoader loader =
        new URLClassLoader(
            new URL[] {new URI("jar:" + ownJar().toURI() + "!/" + NESTED).toURL()},
            ClassLoader.getPlatformClassLoader());
    Thread.currentThread().setContextClassLoader(loader);
    loader
        .loadClass("dev.swaprace.internal.agent.AgentRace")
        .getMethod("main", String[].class)
        .invoke(null, (Object) arguments);
  }

  private static File ownJar() throws URISyntaxException {
    return new File(Premain.class.getProtectionDomain().getCodeSource().getLocation().toURI());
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
