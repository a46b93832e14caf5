package dev.swaprace.safedir;

import java.io.File;
import org.jspecify.annotations.Nullable;

/** Know whether this system has what SafeDir needs, without failing where it has not. */
final class Platform {
  static final boolean ARM = System.getProperty("os.arch", "").equals("aarch64");

  /** Why there are no calls by descriptor here, if there are none. */
  private static final @Nullable String LACK = lack();

  private Platform() {}

  private static @Nullable String lack() {
    String system = System.getProperty("os.name", "");
    String processor = System.getProperty("os.arch", "");
    if (!system.equals("Linux") || !(ARM || processor.equals("amd64"))) {
      return "SafeDir needs Linux on x86_64 or aarch64, and this is " + system + " on " + processor;
    }
    try {
      Kernel.selfTest();
      return null;
    } catch (LinkageError | RuntimeException | Errno e) {
      return "SafeDir cannot call the C library ("
          + (e.getCause() == null ? e : e.getCause())
          + "). It needs JNR-FFI on the class path, native access, and a temp directory from which"
          + " a library may be loaded";
    }
  }

  static boolean isWhole() {
    return LACK == null && hasProc();
  }

  private static boolean hasProc() {
    return new File(Descriptor.PROC).isDirectory();
  }

  static void requireCalls() {
    if (LACK != null) {
      throw refusal(LACK);
    }
  }

  static void requireProc() {
    if (!hasProc()) {
      throw refusal("SafeDir needs /proc to be mounted");
    }
  }

  private static UnsupportedOperationException refusal(String lack) {
    return new UnsupportedOperationException(
        lack
            + ". Ask SafeDir.isSupported() first. SafeDir.openUnprotected works everywhere, but"
            + " does not stop races.");
  }
}
