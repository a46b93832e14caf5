package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Syscall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Get at the registers of a thread that waits in a notification, which only a tracer can do, and
 * only once the thread has left the kernel. One thread must make all these calls.
 */
final class Tracer {
  /** The kernel's own error that has a call made again, whatever signal comes. */
  static final int RESTART = 513;

  /** What {@link #look} gives, besides the number of a signal that the thread is to get. */
  static final int RUNNING = 0;

  static final int GONE = -1;
  static final int AT_CALL = 0x85;
  static final int INTERRUPTED = 0x8005;

  private static final int POKE = 5;
  private static final int DETACH = 17;
  private static final int TO_NEXT_CALL = 24;
  private static final int GET_REGISTERS = 0x4204;
  private static final int SET_REGISTERS = 0x4205;
  private static final int SEIZE = 0x4206;
  private static final int INTERRUPT = 0x4207;
  private static final int MARK_CALLS = 1;
  private static final int GENERAL = 1;
  private static final int FRAME_POINTER = Arch.CURRENT.pick(4, 29);

  private static final int BY_ID = 1;
  private static final int NO_HANG = 1;
  private static final int ANY_THREAD = 0x40000000;
  private static final int STOPPED_OR_EXITED_AND_LEAVE_WAITABLE = 2 | 4 | 0x1000000;
  private static final int TRAPPED = 4;

  private static final int VECTOR = 128;
  private static final int REGISTERS = 256;
  private static final int REGISTERS_SIZE = 8 * Arch.CURRENT.pick(27, 34);

  private final Memory memory = new Memory(REGISTERS + REGISTERS_SIZE);

  /**
   * Send the call back unmade, read the register, and let the call come again. Return 0 if the
   * thread cannot be traced.
   *
   * @param answer answers the notification with an errno
   * @param isLeader whether it is Swaprace's own child, whose exit code is still wanted
   */
  long framePointer(int thread, IntConsumer answer, boolean isLeader) {
    if (!seize(thread)) {
      return 0;
    }
    if (interrupt(thread)) {
      answer.accept(RESTART);
    }
    int stop = await(thread, 0);
    long pointer = registers(thread).get(FRAME_POINTER);
    if (release(thread, stop)) {
      return pointer;
    }
    bury(thread, isLeader);
    return 0;
  }

  boolean seize(int thread) {
    return Syscall.PTRACE.call(SEIZE, thread, 0, MARK_CALLS, 0) == 0;
  }

  boolean interrupt(int thread) {
    return Syscall.PTRACE.call(INTERRUPT, thread, 0, 0, 0) == 0;
  }

  /** Say why a thread has stopped, without waiting for that. */
  int look(int thread) {
    return await(thread, NO_HANG);
  }

  private int await(int thread, int options) {
    memory.bytes.putInt(16, 0);
    long result =
        Syscall.WAITID.call(
            BY_ID,
            thread,
            memory.address,
            STOPPED_OR_EXITED_AND_LEAVE_WAITABLE | ANY_THREAD | options,
            0);
    if (result == 0 && memory.bytes.getInt(16) == 0) {
      return RUNNING;
    }
    return result == 0 && memory.bytes.getInt(8) == TRAPPED ? memory.bytes.getInt(24) : GONE;
  }

  /** Let a thread go on until it next enters or leaves a system call. */
  void runToCall(int thread) {
    Syscall.PTRACE.call(TO_NEXT_CALL, thread, 0, 0, 0);
  }

  /** Read the registers of a stopped thread. */
  LongBuffer registers(int thread) {
    transfer(GET_REGISTERS, thread);
    return memory
        .bytes
        .slice(REGISTERS, REGISTERS_SIZE)
        .order(ByteOrder.nativeOrder())
        .asLongBuffer();
  }

  /** Give the thread the registers that were last read, as they are now. */
  void storeRegisters(int thread) {
    transfer(SET_REGISTERS, thread);
  }

  private void transfer(int request, int thread) {
    memory.bytes.putLong(VECTOR, memory.address + REGISTERS).putLong(VECTOR + 8, REGISTERS_SIZE);
    Syscall.PTRACE.call(request, thread, GENERAL, memory.address + VECTOR, 0);
  }

  /** Write whole words. Unlike {@code process_vm_writev}, this makes a stack grow if it must. */
  boolean write(int thread, long address, byte[] bytes) {
    LongBuffer words =
        ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length + Long.BYTES - 1))
            .order(ByteOrder.nativeOrder())
            .asLongBuffer();
    return IntStream.range(0, words.limit())
        .allMatch(
            at -> Syscall.PTRACE.call(POKE, thread, address + 8L * at, words.get(at), 0) == 0);
  }

  /**
   * Stop tracing a thread. If it stopped for a signal and not for us, it still gets that. Return
   * false if it was killed meanwhile.
   */
  boolean release(int thread, int stop) {
    return Syscall.PTRACE.call(DETACH, thread, 0, stop > 0 && stop < AT_CALL ? stop : 0, 0) == 0;
  }

  /** Give up a thread that was killed: its parent cannot have it until its tracer has. */
  void bury(int thread, boolean isLeader) {
    if (!isLeader) {
      Syscall.WAIT4.call(
          thread, 0, ANY_THREAD | (Fs.processOf(thread) == thread ? NO_HANG : 0), 0, 0);
    }
  }
}
