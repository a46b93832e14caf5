package dev.swaprace.internal.system.text;

/** Refuse bad input or an unsupported platform, in one line that holds the cause and the remedy. */
public class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }

  public UsageException(String message, Throwable cause) {
    super(message, cause);
  }
}
