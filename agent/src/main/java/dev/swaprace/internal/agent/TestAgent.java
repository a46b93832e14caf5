package dev.swaprace.internal.agent;

import dev.swaprace.internal.journal.ProcessId;
import dev.swaprace.internal.project.BuildTool;
import dev.swaprace.internal.suite.SuiteSearch;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.FileErrors;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Survey this JVM's tests: for {@code swaprace test}, or to race them when it ends. */
final class TestAgent {
  /** The option by which {@code swaprace test} names the directory of its survey. */
  static final String SURVEY = "survey=";

  private static final String BUSY = "swaprace.survey";

  private final Surveyor surveyor;
  private final CompletableFuture<Boolean> raced = new CompletableFuture<>();
  private final long start = System.nanoTime();
  private final String directory;
  private volatile @Nullable Thread racer;
  private volatile int status;

  private TestAgent(String directory) {
    this.directory = directory;
    surveyor =
        new Surveyor(
            () -> {
              try {
                return new FileOutputStream(directory + "/" + ProcessId.current().label());
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
  }

  /** Only record, since the command races the tests itself. */
  static void survey(String directory, Instrumentation instrumentation) {
    // A build daemon keeps its options after the run that gave them has ended.
    if (new File(directory).isDirectory()
        && System.getProperties().putIfAbsent(BUSY, "true") == null) {
      Surveyor surveyor = new TestAgent(directory).surveyor;
      LastHook.add(instrumentation, surveyor::end);
      surveyor.start(instrumentation);
    }
  }

  /** Record, and race at the exit. */
  static void race(String options, String build, Instrumentation instrumentation) {
    boolean underCommand =
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .anyMatch(flag -> flag.startsWith("-javaagent:") && flag.contains(".jar=" + SURVEY));
    if (underCommand || System.getProperties().putIfAbsent(BUSY, "true") != null) {
      return;
    }
    TestAgent agent;
    try {
      agent = new TestAgent(Files.createTempDirectory("swaprace-survey").toString());
    } catch (IOException e) {
      throw new UsageException(
          "Cannot write to the temp directory: "
              + FileErrors.describe(e)
              + ". Name another with -Djava.io.tmpdir.",
          e);
    }
    StandardError.say(SuiteSearch.warning("the option exclude=CLASS"));
    agent.surveyor.whenExiting(agent::exiting);
    LastHook.add(instrumentation, () -> agent.atExit(options, build));
    agent.surveyor.start(instrumentation);
  }

  /** Surefire halts a JVM that has not ended 30 seconds after its tests. That has to wait. */
  private void exiting(int code) {
    if (racer == null) {
      status = code;
    } else if (!Thread.currentThread().equals(racer)) {
      raced.join();
    }
  }

  /** The search needs threads and shutdown hooks, so it gets a JVM of its own. */
  private void atExit(String options, String build) {
    racer = Thread.currentThread();
    int code = 0;
    try {
      if (surveyor.end()) {
        ProcessBuilder builder =
            new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-XX:+IgnoreUnrecognizedVMOptions",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-jar",
                Agent.jar(),
                options,
                directory,
                build,
                Long.toString(System.nanoTime() - start),
                Json.write(BuildTool.current().origin()));
        builder
            .environment()
            .keySet()
            .removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        // Its input is a pipe from here, by which it sees that this JVM was killed.
        code =
            builder
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
      }
    } catch (IOException | InterruptedException | RuntimeException e) {
      StandardError.say(
          "The tests could not be raced ("
              + Text.summary(e)
              + "). Use swaprace test in the place of the option race.");
      code = AgentRace.INCONCLUSIVE;
    } finally {
      Stream.of(new File(directory, ProcessId.current().label()), new File(directory))
          .forEach(File::delete);
      if (code != 0 && status == 0) {
        Runtime.getRuntime().halt(code);
      }
      raced.complete(true);
    }
  }
}
