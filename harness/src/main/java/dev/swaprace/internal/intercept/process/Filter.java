package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.PathCalls;
import dev.swaprace.internal.model.call.Signature;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Memory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Build the seccomp program that stops a process at each path call. */
final class Filter {
  static final int SETSID = Arch.CURRENT.pick(112, 157);
  static final int SIGACTION = Arch.CURRENT.pick(13, 134);

  /** A mapping gives no inotify event, and under O_NOATIME leaves no access time either. */
  static final int MMAP = Arch.CURRENT.pick(9, 222);

  /** The highest system call that the table was checked against. Later ones may take paths. */
  static final int LAST_KNOWN = 471;

  /**
   * Calls after which paths no longer mean what they mean to Swaprace, or that reach files without
   * one.
   */
  static final Map<Integer, String> BLINDING =
      Map.of(
          Arch.CURRENT.pick(161, 51),
          "chroot",
          Arch.CURRENT.pick(155, 41),
          "pivot_root",
          Arch.CURRENT.pick(165, 40),
          "mount",
          Arch.CURRENT.pick(166, 39),
          "umount",
          429,
          "move_mount",
          Arch.CURRENT.pick(308, 268),
          "setns",
          Arch.CURRENT.pick(304, 265),
          "open_by_handle_at");

  private static final int IO_URING_SETUP = 425;
  private static final int SENDTO = Arch.CURRENT.pick(44, 206);
  private static final int ANONYMOUS = 0x20;

  /** The dynamic loader maps with this flag, and reads each file first. */
  private static final int DENY_WRITE = 0x800;

  private static final int KEEP_SIZE = 1;
  private static final int SET_FLAGS = 4;
  private static final int NO_APPEND = 0x20;

  private static final int LOAD = 0x20;
  private static final int IF_EQUAL = 0x15;
  private static final int IF_ABOVE = 0x25;
  private static final int IF_ANY_BIT = 0x45;
  private static final int RETURN = 0x06;
  private static final int ALLOW = 0x7FFF0000;
  private static final int NOTIFY = 0x7FC00000;
  private static final int NOT_IMPLEMENTED = 0x50000 | Errno.ENOSYS.number;

  private final @Nullable Signature[] signatures = new Signature[LAST_KNOWN + 1];
  private final Memory program = new Memory(2048);
  private int length;

  /** Take the calls to stop at besides those with a path. */
  Filter(List<Integer> further) {
    Set<Integer> stopped = new TreeSet<>(BLINDING.keySet());
    stopped.add(SETSID);
    stopped.add(ConfinedCalls.GETCWD);
    stopped.addAll(ConfinedCalls.BY_DESCRIPTOR.keySet());
    stopped.addAll(Messages.CALLS);
    stopped.addAll(further);
    for (PathCalls.Row row : PathCalls.ROWS) {
      int number = Arch.CURRENT.pick(row.x86(), row.arm());
      if (number >= 0) {
        signatures[number] = row.signature();
        stopped.add(number);
      }
    }
    stopped.remove(SENDTO);
    int notify =
        stopped.size() + ConfinedCalls.CHANGING_IOCTLS.size() + Signals.WATCHED.size() + 32;
    emit(LOAD, 4, 0, 0);
    emit(IF_EQUAL, Arch.CURRENT.audit, 0, notify);
    emit(LOAD, 0, 0, 0);
    emit(IF_ABOVE, LAST_KNOWN, notify, 0);
    // io_uring would make path calls that no filter sees. Runtimes fall back when it is missing.
    emit(IF_EQUAL, IO_URING_SETUP, notify + 1, 0);
    for (int number : stopped) {
      emit(IF_EQUAL, number, notify, 0);
    }
    emit(IF_EQUAL, MMAP, 0, length + 3);
    emit(LOAD, 40, 0, 0);
    emit(IF_ANY_BIT, ANONYMOUS | DENY_WRITE, notify - 1, notify);
    // With no address, this is a plain send.
    emit(IF_EQUAL, SENDTO, 0, length + 3);
    emit(LOAD, 56, 0, 0);
    emit(IF_EQUAL, 0, notify - 1, notify);
    emit(IF_EQUAL, ConfinedCalls.FALLOCATE, 0, length + 3);
    emit(LOAD, 24, 0, 0);
    emit(IF_ANY_BIT, ~KEEP_SIZE, notify, notify - 1);
    emit(IF_EQUAL, ConfinedCalls.PWRITEV2, 0, length + 3);
    emit(LOAD, 56, 0, 0);
    emit(IF_ANY_BIT, NO_APPEND, notify, notify - 1);
    emit(IF_EQUAL, ConfinedCalls.FCNTL, 0, length + 5);
    emit(LOAD, 24, 0, 0);
    emit(IF_EQUAL, SET_FLAGS, 0, notify - 1);
    emit(LOAD, 32, 0, 0);
    emit(IF_ANY_BIT, ConfinedCalls.APPEND, notify - 1, notify);
    emit(IF_EQUAL, ConfinedCalls.IOCTL, 0, length + ConfinedCalls.CHANGING_IOCTLS.size() + 3);
    emit(LOAD, 24, 0, 0);
    for (int request : ConfinedCalls.CHANGING_IOCTLS) {
      emit(IF_EQUAL, request, notify, 0);
    }
    emit(RETURN, ALLOW, 0, 0);
    emit(IF_EQUAL, SIGACTION, 0, notify - 1);
    // With a null second argument, sigaction only asks.
    emit(LOAD, 24, 0, 0);
    emit(IF_EQUAL, 0, 0, length + 3);
    emit(LOAD, 28, 0, 0);
    emit(IF_EQUAL, 0, notify - 1, 0);
    emit(LOAD, 16, 0, 0);

    for (int signal : Signals.WATCHED) {
      emit(IF_EQUAL, signal, notify, 0);
    }
    emit(RETURN, ALLOW, 0, 0);
    emit(RETURN, NOTIFY, 0, 0);
    emit(RETURN, NOT_IMPLEMENTED, 0, 0);
    program.bytes.putShort(0, (short) length).putLong(8, program.address + 16);
  }

  /** Add an instruction. A jump names its destination's index, or 0 for the next. */
  private void emit(int code, int value, int ifTrue, int ifFalse) {
    int at = 16 + 8 * length++;
    program
        .bytes
        .putShort(at, (short) code)
        .put(at + 2, (byte) Math.max(0, ifTrue - length))
        .put(at + 3, (byte) Math.max(0, ifFalse - length))
        .putInt(at + 4, value);
  }

  long address() {
    return program.address;
  }

  @Nullable Signature signature(int number) {
    return signatures[number];
  }
}
