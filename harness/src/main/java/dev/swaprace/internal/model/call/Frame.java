package dev.swaprace.internal.model.call;

import java.util.Objects;

/** Point at one line of Java source. The line is 0 where the class file does not say. */
public record Frame(String className, String method, String file, int line) {
  public static Frame of(StackTraceElement element) {
    return new Frame(
        element.getClassName(),
        element.getMethodName(),
        Objects.requireNonNullElse(element.getFileName(), element.getClassName()),
        Math.max(0, element.getLineNumber()));
  }

  /**
   * Name the method without the numbers that compilers hand out to lambdas and anonymous classes.
   */
  public String stableMethod() {
    return (className + "#" + method).replaceAll("\\$\\d+", "\\$");
  }

  public String label() {
    return line > 0 ? file + ":" + line : file;
  }
}
