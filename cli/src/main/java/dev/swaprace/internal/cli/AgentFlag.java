package dev.swaprace.internal.cli;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.system.text.UsageException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Put the agent into every JVM under a command. */
final class AgentFlag {
  static final String TOOL_OPTIONS = "JAVA_TOOL_OPTIONS";

  private AgentFlag() {}

  /** Give the flag, up to where its options start. */
  static String start() {
    Path jar = Installation.directory().resolve("lib/swaprace-agent.jar");
    if (!Files.exists(jar) || jar.toString().contains("=")) {
      throw new UsageException(
          "The agent "
              + jar
              + " is missing, or has an = in its path. Install Swaprace again, in another"
              + " directory.");
    }
    return "-javaagent:" + jar + "=";
  }

  static Launch addTo(Launch launch, List<String> flags) {
    Map<String, String> environment = new LinkedHashMap<>(launch.environment());
    environment.merge(TOOL_OPTIONS, quoted(flags), (theirs, ours) -> theirs + " " + ours);
    return launch.with(environment);
  }

  /** The JVM splits its variable at spaces, but for those in quotes. */
  static String quoted(List<String> flags) {
    return flags.stream()
        .map(flag -> "\"" + flag.replace("\"", "\"'\"'\"") + "\"")
        .collect(joining(" "));
  }

  /** Start a command on this terminal, with no interceptor. */
  static Process run(Launch launch) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(launch.arguments()).directory(new File(launch.directory())).inheritIO();
    // A value that is left alone keeps its bytes.
    builder.environment().keySet().retainAll(launch.environment().keySet());
    Map<String, String> own = Launch.environmentOf("/proc/self");
    launch
        .environment()
        .forEach(
            (name, value) -> {
              if (!value.equals(own.get(name))) {
                builder.environment().put(name, value);
              }
            });
    return builder.start();
  }
}
