package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.text.Paths;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hold a path as a call gave it, with the descriptor beside it, or {@link #CWD}. */
public record PathArgument(int directory, String path) {
  public static final int CWD = -100;

  private static final Pattern DESCRIPTOR =
      Pattern.compile("/(?:proc/(?:self|thread-self|\\d+)|dev)/fd/\\d+(?:/|$)");

  public Spelling spelling() {
    if (!path.startsWith("/")) {
      return directory == CWD ? Spelling.CWD_RELATIVE : Spelling.DESCRIPTOR_RELATIVE;
    }
    return descriptorPrefix() > 0 ? Spelling.PROC_SELF_FD : Spelling.ABSOLUTE;
  }

  /** Give the length of a leading {@code /proc/self/fd/N/}, or 0. */
  public int descriptorPrefix() {
    if (!path.startsWith("/proc/") && !path.startsWith("/dev/fd/")) {
      return 0;
    }
    Matcher prefix = DESCRIPTOR.matcher(path);
    return prefix.lookingAt() ? prefix.end() : 0;
  }

  /** Count the names that the lookup goes through after its starting point. */
  public int components() {
    return Paths.split(path.substring(descriptorPrefix())).size();
  }

  /** Say whether the last component is ".", which makes the one before it a directory to enter. */
  public boolean endsInDot() {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.startsWith("/.", end - 2);
  }

  /** Say whether it ends in a slash or in ".", either of which follows a link before it. */
  public boolean endsInDirectory() {
    return path.endsWith("/") || endsInDot();
  }
}
