package dev.swaprace.agent;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.Arrays;
import java.util.List;

/**
 * Stand in for the agent on Java 8 to 16, which cannot load it. Under {@code swaprace test} every
 * JVM of a build gets the agent, and an old one may be there only to compile.
 */
public final class Premain implements ClassFileTransformer {
  private static final String SURVEY = "survey=";

  /** The start of the name of an empty journal. SuiteRun is the other end. */
  private static final String TOO_OLD = "too-old-";

  private static final List<String> RUN_TESTS =
      Arrays.asList(
          "org/junit/platform/launcher/core/ExecutionListenerAdapter",
          "org/junit/runner/notification/RunNotifier",
          "org/testng/TestNG");

  private final File journal;

  private Premain(File journal) {
    this.journal = journal;
  }

  /** Called by the JVM before {@code main}. */
  public static void premain(String options, Instrumentation instrumentation) {
    String version = System.getProperty("java.version");
    if (options != null && options.startsWith(SURVEY)) {
      instrumentation.addTransformer(
          new Premain(new File(options.substring(SURVEY.length()), TOO_OLD + version)));
    } else {
      // An audit or a race that saw nothing must not pass.
      System.err.println(
          "swaprace-agent: This JVM is Java "
              + version
              + ", and the agent needs 17 or later. Use a newer one, or start this one without the"
              + " agent.");
      Runtime.getRuntime().halt(2);
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (RUN_TESTS.contains(name)) {
      try {
        journal.createNewFile();
      } catch (IOException over) {
        // A build daemon keeps its options after the run that gave them has ended.
      }
    }
    return null;
  }
}
