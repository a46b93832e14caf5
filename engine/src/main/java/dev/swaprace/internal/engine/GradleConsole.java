package dev.swaprace.internal.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.project.BuildTool;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/**
 * Get text to the console of a Gradle build, which hides what tests print and the messages of their
 * failures.
 */
public final class GradleConsole {
  private GradleConsole() {}

  /** Under any other build, do nothing. */
  public static void show(String printable) {
    if (BuildTool.isGradle()) {
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8).print(printable);
    }
  }
}
