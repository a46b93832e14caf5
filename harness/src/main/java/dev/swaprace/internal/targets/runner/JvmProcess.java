package dev.swaprace.internal.targets.runner;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.module.ModuleFinder;
import java.net.URI;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describe the JVM that runs this code, as a process that a worker can copy. */
public final class JvmProcess {
  /**
   * The flags of the build tool, of coverage and of debuggers, and a heap too small for many runs.
   */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "(?s)-javaagent:[^=]*(swaprace|jacoco|kover|coverage|idea_rt|debugger-agent)[^/=]*(=.*)?|-agentlib:jdwp.*|-Xrunjdwp.*|-Xdebug"
              + "|-Xmx\\d{1,3}[mM]|-Xms.*|-XX:(StartFlightRecording|\\+HeapDump).*|-D(java\\.io\\.tmpdir|java\\.class\\.path|jdk\\.module\\.|java\\.security\\.manager=worker\\.).*"
              + "|--(module-path|add-modules|add-reads|limit-modules)=.*");

  /** The properties that say how this one JVM was started, which a worker is in another way. */
  private static final Pattern OF_THE_START =
      Pattern.compile(
          "(java|surefire\\.real)\\.class\\.path|sun\\.java\\.command|jdk\\.module\\..*");

  private JvmProcess() {}

  /**
   * Look at it from inside a test. Surefire has then replaced the class path by one that lacks the
   * launcher, and kept the real one aside.
   */
  public static TestProcess capture(ClassLoader tests) {
    return capture(
        System.getProperty("java.class.path", "")
            + ":"
            + System.getProperty("surefire.real.class.path", ""),
        List.of(tests));
  }

  /**
   * Look at it while its tests run.
   *
   * @param started the class path that it was started with, which Surefire later replaces
   * @param loaders those of the tests and their framework
   */
  public static TestProcess capture(String started, List<? extends @Nullable ClassLoader> loaders) {
    List<String> command =
        new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java", "-ea"));
    List<String> entries = new ArrayList<>();
    boolean choosesModules = System.getProperty("jdk.module.path") != null;
    for (String flag : ManagementFactory.getRuntimeMXBean().getInputArguments()) {
      choosesModules |= flag.startsWith("--add-modules=");
      if (flag.startsWith("--patch-module=")) {
        String[] parts = flag.split("=", 3);
        if (isOfTheJdk(parts[1])) {
          command.add(flag);
        } else {
          entries.addAll(split(parts[2]));
        }
      } else if (flag.startsWith("-") && !LEFT_OUT.matcher(flag).matches()) {
        command.add(flag.replaceFirst("^(--add-(opens|exports)=[^=]*=).*", "$1ALL-UNNAMED"));
      }
    }
    if (choosesModules) {
      // The project's own modules go on the class path, where what they require means nothing.
      command.add(
          ModuleLayer.boot().modules().stream()
              .map(Module::getName)
              .filter(JvmProcess::isOfTheJdk)
              .sorted()
              .collect(joining(",", "--add-modules=", "")));
    }
    Map<String, String> properties = new TreeMap<>();
    for (String name : System.getProperties().stringPropertyNames()) {
      if (!OF_THE_START.matcher(name).matches()) {
        properties.put(name, System.getProperty(name, ""));
      }
    }
    for (ClassLoader loader : loaders) {
      for (ClassLoader at = loader; at != null; at = at.getParent()) {
        if (at instanceof URLClassLoader listed) {
          Stream.of(listed.getURLs())
              .forEach(url -> file(url.toString(), new File(".")).ifPresent(entries::add));
        }
      }
    }
    entries.addAll(split(System.getProperty("jdk.module.path", "")));
    split(started).forEach(entry -> entries.addAll(expanded(entry)));
    Map<String, String> environment = new TreeMap<>(System.getenv());
    // What these hold is among the flags.
    environment
        .keySet()
        .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
    return new TestProcess(
        Adapters.JVM.name(),
        command,
        entries.stream().map(entry -> new File(entry).getAbsolutePath()).distinct().toList(),
        System.getProperty("user.dir"),
        environment,
        properties,
        Map.of());
  }

  private static boolean isOfTheJdk(String module) {
    return ModuleFinder.ofSystem().find(module).isPresent();
  }

  private static List<String> split(String path) {
    return Stream.of(path.split(":")).filter(entry -> !entry.isEmpty()).toList();
  }

  /** A jar that only lists the class path is deleted when the tests end. */
  private static List<String> expanded(String entry) {
    try (JarFile jar = new JarFile(entry)) {
      Manifest manifest = jar.getManifest();
      String listed = manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
      if (listed != null && jar.stream().noneMatch(inner -> inner.getName().endsWith(".class"))) {
        return Stream.of(listed.strip().split("\\s+"))
            .flatMap(url -> file(url, new File(entry)).stream())
            .toList();
      }
    } catch (IOException noJar) {
      // A directory stands for itself.
    }
    return List.of(entry);
  }

  private static Optional<String> file(String url, File base) {
    try {
      URI resolved = base.getAbsoluteFile().toURI().resolve(url.replace(" ", "%20"));
      return "file".equals(resolved.getScheme())
          ? Optional.ofNullable(resolved.getPath())
          : Optional.empty();
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }
}
