package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Native;
import dev.swaprace.internal.system.linux.Syscall;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.UnsupportedSystemException;
import java.util.ArrayList;
import java.util.List;

/**
 * Prepare one {@code posix_spawn}. The child leads a session of its own, with default signals and
 * only the descriptors given. {@code ProcessBuilder} cannot be used: it would pass a filter on to
 * the JDK's reaper thread.
 */
public final class Spawn implements AutoCloseable {
  static final long SPAWN = Native.function("posix_spawn");
  private static final long INIT = Native.function("posix_spawn_file_actions_init");
  private static final long DESTROY = Native.function("posix_spawn_file_actions_destroy");
  private static final long DUP = Native.function("posix_spawn_file_actions_adddup2");
  private static final long CLOSE = Native.function("posix_spawn_file_actions_addclose");
  private static final long CLOSE_FROM =
      Native.function("posix_spawn_file_actions_addclosefrom_np");
  private static final long CHDIR = Native.function("posix_spawn_file_actions_addchdir_np");
  private static final long ATTRIBUTES_INIT = Native.function("posix_spawnattr_init");
  private static final long SET_FLAGS = Native.function("posix_spawnattr_setflags");
  private static final long SET_DEFAULT = Native.function("posix_spawnattr_setsigdefault");
  private static final int DEFAULT_SIGNALS_EMPTY_MASK_NEW_SESSION = 0x04 | 0x08 | 0x80;
  private static final int DUPLICATE_CLOSE_ON_EXEC = 1030;

  private static final int ACTIONS = 16;
  private static final int ATTRIBUTES = 256;
  private static final int SIGNALS = 768;
  private static final int POINTERS = 1024;

  private static final ThreadLocal<Memory> STATUS = ThreadLocal.withInitial(() -> new Memory(128));

  private final Memory memory;
  private final long program;
  private final long environment;
  private final List<Integer> copies = new ArrayList<>();
  private int free;

  /** Take the descriptors that the child gets as 0, 1, 2 and so on. */
  public Spawn(Launch launch, int... descriptors) {
    if (CHDIR == 0) {
      throw new UnsupportedSystemException(
          "This C library cannot start a program in another directory. Use glibc 2.29 or musl"
              + " 1.1.24, or later.");
    }
    List<byte[]> strings = new ArrayList<>();
    launch.arguments().forEach(argument -> strings.add(Bytes.encode(argument)));
    launch.environment().forEach((name, value) -> strings.add(Bytes.encode(name + "=" + value)));
    byte[] path = Bytes.encode(launch.program());
    byte[] directory = Bytes.encode(launch.directory());
    free = POINTERS + 8 * (strings.size() + 2);
    int size = free + path.length + directory.length + 2;
    for (byte[] string : strings) {
      size += string.length + 1;
    }
    memory = new Memory(size);
    int count = launch.arguments().size();
    for (int i = 0; i < strings.size(); i++) {
      memory.bytes.putLong(POINTERS + 8 * (i < count ? i : i + 1), store(strings.get(i)));
    }
    environment = memory.address + POINTERS + 8L * (count + 1);
    program = store(path);

    call(INIT, ACTIONS, 0, 0);
    for (int i = 0; i < descriptors.length; i++) {
      int source = descriptors[i];
      if (source < descriptors.length && source != i) {
        // An earlier action would overwrite it.
        source = (int) Syscall.FCNTL.call(source, DUPLICATE_CLOSE_ON_EXEC, descriptors.length);
        copies.add(source);
      }
      call(DUP, ACTIONS, source, i);
    }
    closeFrom(descriptors.length);
    call(CHDIR, ACTIONS, store(directory), 0);
    call(ATTRIBUTES_INIT, ATTRIBUTES, 0, 0);
    memory.bytes.putLong(SIGNALS, 0x7FFFFFFFL);
    call(SET_DEFAULT, ATTRIBUTES, memory.address + SIGNALS, 0);
    call(SET_FLAGS, ATTRIBUTES, DEFAULT_SIGNALS_EMPTY_MASK_NEW_SESSION, 0);
  }

  private void closeFrom(int first) {
    if (CLOSE_FROM != 0) {
      call(CLOSE_FROM, ACTIONS, first, 0);
      return;
    }
    for (String name : Fs.names("/proc/self/fd")) {
      if (Integer.parseInt(name) >= first) {
        call(CLOSE, ACTIONS, Integer.parseInt(name), 0);
      }
    }
  }

  private long store(byte[] string) {
    long address = memory.putString(free, string);
    free += string.length + 1;
    return address;
  }

  private void call(long function, int offset, long a, long b) {
    Native.call(function, memory.address + offset, a, b, 0, 0, 0);
  }

  /** Start the program, and return its id or the negated errno. */
  public int start() {
    return start(SPAWN);
  }

  /** Go through the same code with another function in the place of {@code posix_spawn}. */
  int start(long function) {
    int errno =
        (int)
            Native.call(
                function,
                memory.address,
                program,
                memory.address + ACTIONS,
                memory.address + ATTRIBUTES,
                memory.address + POINTERS,
                environment);
    return errno == 0 ? memory.bytes.getInt(0) : -errno;
  }

  /** Wait for a child, and return its exit code, or 128 plus the signal that ended it. */
  public static int reap(int process) {
    Memory status = STATUS.get();
    Syscall.WAIT4.call(process, status.address, 0);
    int bits = status.bytes.getInt(0);
    return (bits & 0x7F) == 0 ? (bits >> 8) & 0xFF : 128 + (bits & 0x7F);
  }

  /** Call {@code waitid} on one child, or with 0 on any, and return the id that it gives, or 0. */
  static int waitFor(int process, int options) {
    Memory info = STATUS.get();
    info.bytes.putInt(16, 0);
    return Syscall.WAITID.call(process == 0 ? 0 : 1, process, info.address, options, 0) < 0
        ? 0
        : info.bytes.getInt(16);
  }

  @Override
  public void close() {
    call(DESTROY, ACTIONS, 0, 0);
    copies.forEach(Fs::close);
  }
}
