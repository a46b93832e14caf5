package dev.swaprace.internal.intercept.stack;

import dev.swaprace.internal.system.linux.Fs;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Hold where a waiting thread stands. The kernel shows this much without stopping it. */
record Registers(boolean clones, long stackPointer, long instruction) {
  /** The numbers of clone and clone3 on x86_64. */
  private static final Set<String> CLONES = Set.of("56", "435");

  private static final int TRIES = 10_000;

  static Registers of(StoppedThread thread) {
    String call = "running";
    // It may have woken us before it went to sleep itself.
    for (int tries = 0; call.startsWith("running") && tries < TRIES; tries++) {
      if (tries > 0) {
        LockSupport.parkNanos(1000);
      }
      call = Fs.text("/proc/" + thread.id() + "/syscall").strip();
    }
    String[] words = call.split(" ");
    return new Registers(
        CLONES.contains(words[0]),
        Long.parseUnsignedLong(words[words.length - 2].substring(2), 16),
        Long.parseUnsignedLong(words[words.length - 1].substring(2), 16));
  }
}
