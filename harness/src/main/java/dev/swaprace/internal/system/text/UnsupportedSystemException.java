package dev.swaprace.internal.system.text;

/** Refuse a system on which calls cannot be intercepted. */
public final class UnsupportedSystemException extends UsageException {
  private static final long serialVersionUID = 1;

  public UnsupportedSystemException(String message) {
    super(message);
  }
}
