package dev.swaprace.internal.report;

import java.util.List;

/**
 * Say where a scenario came from, so that it can be run again.
 *
 * @param source a scenario file's path, or a test's {@code class#method}; else empty
 * @param line the scenario's line in that file, or 0
 * @param here the caller's directory
 * @param arguments the command, or the arguments of the Java method
 */
public record Origin(From from, String source, int line, String here, List<String> arguments) {
  /** Name the way in. {@code PROVIDED} is a scenario found through {@code ServiceLoader}. */
  public enum From {
    CHECK,
    FILE,
    PROVIDED,
    JUNIT,
    AUDIT
  }

  public static Origin of(From from, String source, List<String> arguments) {
    return new Origin(from, source, 0, System.getProperty("user.dir", "."), arguments);
  }
}
