package dev.swaprace.internal.system.elf;

import static java.util.Objects.requireNonNull;

import com.kenai.jffi.Library;
import dev.swaprace.internal.system.linux.Native;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Call elfutils' libdw, where the system has it. Only functions that read one open file are used,
 * so nothing is ever downloaded.
 */
public final class Libdw {
  private static final @Nullable Library LIBRARY =
      Library.openLibrary(
          System.getProperty("swaprace.libdw", "libdw.so.1"), Library.LAZY | Library.LOCAL);

  private final Map<String, Long> functions = new HashMap<>();

  Libdw() {}

  public static boolean isPresent() {
    return LIBRARY != null;
  }

  /** Call a function that returns a pointer. */
  long pointer(String name, long... arguments) {
    long function =
        functions.computeIfAbsent(name, unused -> requireNonNull(LIBRARY).getSymbolAddress(name));
    if (function == 0) {
      throw new IllegalStateException("This libdw lacks " + name);
    }
    long[] all = Arrays.copyOf(arguments, Math.max(6, arguments.length));
    return all.length > 6
        ? Native.call(function, all)
        : Native.call(function, all[0], all[1], all[2], all[3], all[4], all[5]);
  }

  int number(String name, long... arguments) {
    return (int) pointer(name, arguments);
  }
}
