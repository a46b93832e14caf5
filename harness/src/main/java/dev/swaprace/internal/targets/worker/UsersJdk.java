package dev.swaprace.internal.targets.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.options.ClassPath;
import dev.swaprace.internal.model.options.Options;
import java.io.IOException;
import java.io.Reader;
import java.util.Optional;
import java.util.Properties;

/**
 * Find the JDK on which a user's classes run. The runtime that Swaprace's packages bring has only
 * the modules that Swaprace needs, and may be older than those classes.
 */
public final class UsersJdk {
  private static final boolean HAS_OWN_RUNTIME = Boolean.getBoolean("swaprace.ownRuntime");
  private static final String OWN = System.getProperty("java.home", "");
  private static final String HOME = HAS_OWN_RUNTIME ? installed().orElse(OWN) : OWN;
  private static final int OLDEST = 17;

  private UsersJdk() {}

  static String java() {
    return HOME + "/bin/java";
  }

  /** Say what is wrong with the class path or with the JDK, with the remedy; or nothing. */
  public static String whyClassesMayLack(Options options) {
    return (ClassPath.of(options).diagnosis() + " " + complaint()).strip();
  }

  private static String complaint() {
    return HAS_OWN_RUNTIME && HOME.equals(OWN)
        ? "It ran on Swaprace's own small runtime, since there is no JDK 17 or later on the PATH or"
            + " in JAVA_HOME. Install one, or set JAVA_HOME."
        : "";
  }

  /**
   * Ask the command itself, since it may be a version manager's script that needs the real HOME.
   */
  private static Optional<String> installed() {
    String named = System.getenv().getOrDefault("JAVA_HOME", "");
    Properties settings = new Properties();
    try {
      Process java =
          new ProcessBuilder(
                  named.isEmpty() ? "java" : named + "/bin/java",
                  "-XshowSettings:properties",
                  "-version")
              .redirectErrorStream(true)
              .start();
      try (Reader output = java.inputReader(UTF_8)) {
        settings.load(output);
      }
      return Double.parseDouble(settings.getProperty("java.specification.version", "0")) < OLDEST
          ? Optional.empty()
          : Optional.ofNullable(settings.getProperty("java.home"));
    } catch (IOException | IllegalArgumentException none) {
      return Optional.empty();
    }
  }
}
