package dev.swaprace.internal.engine;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** Notice that a build has mixed releases of JUnit, as Maven does where JUnit's BOM is missing. */
final class JunitVersions {
  /** Some mixes work. This says that an engine failed as it does in one that does not. */
  private static final AtomicBoolean BROKE = new AtomicBoolean();

  private JunitVersions() {}

  static void broke() {
    BROKE.set(true);
  }

  /** Give the remedy, if a mix has broken a run since the last time. */
  static Optional<String> takeBlame() {
    return BROKE.getAndSet(false) ? mismatch() : Optional.empty();
  }

  static Optional<String> mismatch() {
    for (String theirs :
        List.of("org.junit.jupiter.api.Test", "org.junit.vintage.engine.VintageTestEngine")) {
      for (String ours :
          List.of(
              "org.junit.platform.engine.TestEngine",
              "org.junit.platform.commons.JUnitException")) {
        String wanted = version(theirs);
        String found = version(ours);
        if (!wanted.isEmpty() && !found.isEmpty() && !release(wanted).equals(release(found))) {
          return Optional.of(
              "Swaprace: This build mixes JUnit "
                  + wanted
                  + " with Platform "
                  + found
                  + ". Import org.junit:junit-bom:"
                  + wanted
                  + " in dependencyManagement, or as a platform in Gradle.");
        }
      }
    }
    return Optional.empty();
  }

  private static String version(String className) {
    try {
      return Objects.requireNonNullElse(
          Class.forName(className, false, JunitVersions.class.getClassLoader())
              .getPackage()
              .getImplementationVersion(),
          "");
    } catch (ClassNotFoundException | LinkageError absent) {
      return "";
    }
  }

  /** Platform 1.x goes with JUnit 5.x, and from 6 they share their numbers. */
  private static String release(String version) {
    return version.replaceFirst("^1\\.", "5.").replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }
}
