package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import java.io.File;
import java.util.Set;

/** Hold the numbers that differ between the supported processors. */
public enum Arch {
  X86_64(0xC000003E, 0200000, 0400000),
  AARCH64(0xC00000B7, 040000, 0100000);

  public static final Arch CURRENT =
      System.getProperty("os.arch", "").equals("aarch64") ? AARCH64 : X86_64;

  public final int audit;
  public final int directory;
  public final int noFollow;

  Arch(int audit, int directory, int noFollow) {
    this.audit = audit;
    this.directory = directory;
    this.noFollow = noFollow;
  }

  public int pick(int x86, int arm) {
    return this == X86_64 ? x86 : arm;
  }

  /** Refuse any system but 64-bit Linux with {@code /proc}. */
  public static void requireSupported() {
    String os = System.getProperty("os.name", "");
    String arch = System.getProperty("os.arch", "");
    if (!os.equals("Linux") || !Set.of("amd64", "x86_64", "aarch64").contains(arch)) {
      throw new UnsupportedSystemException(
          "Swaprace needs Linux on x86_64 or aarch64, and this is "
              + os
              + " on "
              + arch
              + ". Run it in a Linux container or virtual machine.");
    }
    if (!new File("/proc/self/fd").isDirectory()) {
      throw new UnsupportedSystemException(
          "Swaprace needs /proc, which is not mounted here. Mount it and run again.");
    }
  }

  /** Refuse a JVM in which no system call can be made. */
  public static void requireNative() {
    try {
      Syscall.GETEUID.call(0);
    } catch (LinkageError e) {
      throw new UnsupportedSystemException(
          "JNR's native library did not load ("
              + Text.summary(e)
              + "). It is unpacked into java.io.tmpdir: point that at a directory that is writable"
              + " and not mounted noexec.");
    }
  }
}
