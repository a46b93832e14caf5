package dev.swaprace.internal.run.harm;

/** Report an assertion that has no line of Java, such as a command in a scenario file. */
public final class CheckFailed extends AssertionError {
  private static final long serialVersionUID = 1;

  private final String label;

  public CheckFailed(String label, String message) {
    super(message);
    this.label = label;
  }

  public String label() {
    return label;
  }
}
