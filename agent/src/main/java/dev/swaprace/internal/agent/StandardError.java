package dev.swaprace.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.system.text.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;

/**
 * Write to the real standard error. Surefire replaces {@code System.err}, and has closed it by the
 * exit.
 */
final class StandardError {
  private static final PrintStream STREAM =
      new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);

  private StandardError() {}

  static void say(String message) {
    print("swaprace-agent: " + Text.printable(message) + "\n");
  }

  static void print(String printable) {
    STREAM.print(printable);
  }
}
