package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Text;
import java.util.Map;

/** Report a system call of Swaprace's own that failed, with the cause and the remedy. */
public final class SystemException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final String MAKE_ROOM = "Make room, or choose another place with --sandbox-dir.";

  public SystemException(String action, long result) {
    this(action, Errno.describe(-result), remedy(result));
  }

  public SystemException(String action, String cause, String remedy) {
    super("Could not " + Text.shortened(action, 200) + ": " + cause + ". " + remedy);
  }

  private static String remedy(long result) {
    return Map.of(
            Errno.ENOSPC,
            MAKE_ROOM,
            Errno.EDQUOT,
            MAKE_ROOM,
            Errno.ENAMETOOLONG,
            "Linux allows 255 bytes in a name and 4,095 in a path. Use shorter names, a"
                + " shallower tree or a shorter --sandbox-dir.",
            Errno.EMFILE,
            "Raise the limit with ulimit -n, or lower --jobs.",
            Errno.ELOOP,
            "A link stands where the sandbox had a directory. Keep the target inside its root.")
        .entrySet()
        .stream()
        .filter(known -> known.getKey().is(result))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(
            "See that nothing else changes the sandbox, or choose another place with"
                + " --sandbox-dir.");
  }

  /** Pass a result on, unless it is an error. */
  public static long check(long result, String verb, String subject) {
    if (result < 0) {
      throw new SystemException(verb + " " + subject, result);
    }
    return result;
  }
}
