package dev.swaprace.internal.model.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Say where a scenario came from, so that it can be run again.
 *
 * @param source a scenario file's path, or a test's {@code class#method}; else empty
 * @param line the scenario's line in that file, or 0
 * @param here the caller's directory
 * @param arguments the command, or the arguments of the Java method
 * @param check which call of {@code Swaprace.check} it was, where it was one
 */
public record Origin(
    From from,
    String source,
    int line,
    String here,
    List<String> arguments,
    @Nullable Check check) {
  /**
   * Name the way in. {@code PROVIDED} is a scenario found through {@code ServiceLoader}, and {@code
   * TEST} a suite of existing tests.
   */
  public enum From {
    CHECK,
    FILE,
    PROVIDED,
    JUNIT,
    AUDIT,
    TEST
  }

  /**
   * Tell apart the checks that share a name, and so their ids.
   *
   * @param label the test, its invocation and the check's place in it; empty where the name says
   *     all
   * @param repeated whether it stands for several rounds of a loop or a property
   */
  public record Check(String label, boolean repeated) {}

  public Origin(From from, String source, int line, String here, List<String> arguments) {
    this(from, source, line, here, arguments, null);
  }

  public Origin with(Check which) {
    return new Origin(from, source, line, here, arguments, which);
  }

  /**
   * Say whether its arguments and options are all that there is to run it from, with no file or
   * code.
   */
  public boolean runsItsArguments() {
    return from == From.CHECK || from == From.TEST || from == From.AUDIT;
  }

  public String checkLabel() {
    return check == null ? "" : check.label();
  }

  public static Origin of(From from, String source, List<String> arguments) {
    return new Origin(from, source, 0, System.getProperty("user.dir", "."), arguments);
  }
}
