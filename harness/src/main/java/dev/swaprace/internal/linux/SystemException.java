package dev.swaprace.internal.linux;

/** Report a system call of Swaprace's own that failed. */
public final class SystemException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SystemException(String action, long result) {
    super("Could not " + action + ": " + Errno.describe(-result));
  }

  /** Pass a result on, unless it is an error. */
  public static long check(long result, String verb, String subject) {
    if (result < 0) {
      throw new SystemException(verb + " " + subject, result);
    }
    return result;
  }
}
