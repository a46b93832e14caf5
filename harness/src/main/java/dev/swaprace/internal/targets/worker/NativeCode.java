package dev.swaprace.internal.targets.worker;

import dev.swaprace.internal.intercept.jvm.ProjectFrames;

/** Have JNR unpack its native library, which is no work of the target's and happens only once. */
final class NativeCode {
  private NativeCode() {}

  static void load() {
    try {
      Class.forName(ProjectFrames.NATIVE_LOADER, true, ClassLoader.getSystemClassLoader());
    } catch (ClassNotFoundException | LinkageError absent) {
      // The project does not use JNR, or its own code will show the failure.
    }
  }
}
