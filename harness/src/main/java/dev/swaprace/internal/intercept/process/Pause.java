package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Syscall;
import java.util.function.IntConsumer;

/**
 * Fetch a register of a thread that waits in a notification, which only a tracer can do, and only
 * once the thread has left the kernel.
 */
final class Pause {
  private static final int GET_REGISTERS = 12;
  private static final int DETACH = 17;
  private static final int SEIZE = 0x4206;
  private static final int INTERRUPT = 0x4207;
  private static final int FRAME_POINTER = 32;

  /** The kernel's own error that has a call made again, whatever signal comes. */
  private static final int RESTART = 513;

  private static final int BY_ID = 1;
  private static final int ANY_THREAD = 0x40000000;
  private static final int STOPPED_OR_EXITED_AND_LEAVE_WAITABLE = 2 | 4 | 0x1000000;

  private final Memory memory = new Memory(512);

  /**
   * Send the call back unmade, read the register, and let the call come again. Return 0 if the
   * thread cannot be traced.
   *
   * @param answer answers the notification with an errno
   * @param isLeader whether it is Swaprace's own child, whose exit code is still wanted
   */
  long framePointer(int thread, IntConsumer answer, boolean isLeader) {
    if (Syscall.PTRACE.call(SEIZE, thread, 0, 0, 0) < 0) {
      return 0;
    }
    if (Syscall.PTRACE.call(INTERRUPT, thread, 0, 0, 0) == 0) {
      answer.accept(RESTART);
    }
    Syscall.WAITID.call(
        BY_ID, thread, memory.address, STOPPED_OR_EXITED_AND_LEAVE_WAITABLE | ANY_THREAD, 0);
    int status = memory.bytes.getInt(24);
    boolean stopped = Syscall.PTRACE.call(GET_REGISTERS, thread, 0, memory.address, 0) == 0;
    // If it stopped for a signal and not for us, it must still get that.
    if (Syscall.PTRACE.call(DETACH, thread, 0, status < 0x100 ? status : 0, 0) < 0 && !isLeader) {
      // It was killed meanwhile, and its parent cannot have it until its tracer has.
      Syscall.WAIT4.call(thread, 0, ANY_THREAD | (Fs.processOf(thread) == thread ? 1 : 0), 0, 0);
    }
    return stopped ? memory.bytes.getLong(FRAME_POINTER) : 0;
  }
}
