package dev.swaprace.internal.intercept.process;

import dev.swaprace.internal.model.call.Arguments;
import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Memory;
import dev.swaprace.internal.system.linux.Native;
import dev.swaprace.internal.system.linux.Syscall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** Hold the system call that a thread is stopped in, read its arguments, and answer it. */
final class Notification implements Arguments {
  /** The answer that makes a call succeed without being made. */
  static final int DONE = -1;

  /** The answer for a call that has had its result. */
  static final int ANSWERED = -2;

  private static final long READ_MEMORY = Native.function("process_vm_readv");
  private static final long WRITE_MEMORY = Native.function("process_vm_writev");
  private static final long RECEIVE = 0xC0502100L;
  private static final long SEND = 0xC0182101L;
  private static final long ID_VALID = 0x40082102L;
  private static final long ADD_DESCRIPTOR = 0x40182103L;
  private static final int WITH_THIS_NUMBER = 1;
  private static final int AS_THE_RESULT = 2;
  private static final long SET_FLAGS = 0x40082104L;

  private static final int RESPONSE = 128;
  private static final int VECTORS = 160;
  private static final int DATA = 256;
  private static final int SHORT_PATH = 256;

  private final Memory memory = new Memory(DATA + Fs.PATH_MAX);
  private final int listener;
  private boolean denied;
  private long result;

  Notification(int listener) {
    this.listener = listener;
    // From Linux 6.6 this hands the processor straight over, which is several times as fast.
    Syscall.IOCTL.call(listener, SET_FLAGS, 1);
  }

  /** Take the next call, or return false if its thread has gone. */
  boolean receive() {
    for (int at = 0; at < 80; at += 8) {
      memory.bytes.putLong(at, 0);
    }
    denied = false;
    result = 0;
    return Syscall.IOCTL.call(listener, RECEIVE, memory.address) == 0;
  }

  /**
   * Let the call go on with 0, make it fail with an errno, or say {@link #DONE}. Return false if
   * the thread no longer waits.
   */
  boolean answer(int errno) {
    if (errno == ANSWERED) {
      return true;
    }
    memory
        .bytes
        .putLong(RESPONSE, memory.bytes.getLong(0))
        .putLong(RESPONSE + 8, result)
        .putInt(RESPONSE + 16, errno == DONE ? 0 : -errno)
        .putInt(RESPONSE + 20, errno == 0 ? 1 : 0);
    return Syscall.IOCTL.call(listener, SEND, memory.address + RESPONSE) == 0;
  }

  /** Give the answer that makes the call return a number without being made. */
  int returning(long number) {
    result = number;
    return DONE;
  }

  /** Make one of the thread's descriptors a copy of one of ours. */
  long replaceDescriptor(int theirs, int ours, int flags) {
    return addDescriptor(WITH_THIS_NUMBER, theirs, ours, flags);
  }

  /** End the call with a copy of one of our descriptors, and say whether that could be done. */
  boolean returnDescriptor(int ours, int flags) {
    return addDescriptor(AS_THE_RESULT, 0, ours, flags) >= 0;
  }

  private long addDescriptor(int how, int theirs, int ours, int flags) {
    memory
        .bytes
        .putLong(RESPONSE, id())
        .putInt(RESPONSE + 8, how)
        .putInt(RESPONSE + 12, ours)
        .putInt(RESPONSE + 16, theirs)
        .putInt(RESPONSE + 20, flags);
    return Syscall.IOCTL.call(listener, ADD_DESCRIPTOR, memory.address + RESPONSE);
  }

  long id() {
    return memory.bytes.getLong(0);
  }

  /** Say whether the thread still waits in this call. If not, its id may be another process's. */
  boolean stillWaits() {
    return Syscall.IOCTL.call(listener, ID_VALID, memory.address) == 0;
  }

  int thread() {
    return memory.bytes.getInt(8);
  }

  int call() {
    return memory.bytes.getInt(16);
  }

  boolean isNative() {
    return memory.bytes.getInt(20) == Arch.CURRENT.audit;
  }

  /** Say whether the kernel kept this call's memory from us. */
  boolean denied() {
    return denied;
  }

  @Override
  public long number(int index) {
    return memory.bytes.getLong(32 + 8 * index);
  }

  @Override
  public @Nullable String path(int index) {
    int length = read(number(index), SHORT_PATH);
    for (int i = 0; i < length; i++) {
      if (memory.bytes.get(DATA + i) == 0) {
        return memory.string(DATA, i);
      }
    }
    length = read(number(index), Fs.PATH_MAX);
    return length == 0 ? null : memory.string(DATA, length);
  }

  @Override
  public ByteBuffer struct(int index, int length) {
    return at(number(index), length);
  }

  /** Read up to a page of the target's memory. There may be fewer bytes than asked for. */
  ByteBuffer at(long address, int length) {
    return ByteBuffer.wrap(memory.copy(DATA, read(address, Math.min(length, Fs.PATH_MAX))))
        .order(ByteOrder.nativeOrder());
  }

  /** Write into the target, where an argument points, and say whether all was written. */
  boolean write(int index, ByteBuffer struct) {
    memory.bytes.put(DATA, struct, 0, struct.limit());
    return stillWaits() && transfer(WRITE_MEMORY, number(index), struct.limit()) == struct.limit();
  }

  /** Copy from the target. What was read counts only if the call still waits afterwards. */
  private int read(long address, int length) {
    long result = transfer(READ_MEMORY, address, length);
    if (result == 0 || !stillWaits()) {
      return 0;
    }
    denied |= result < 0 && !Errno.EFAULT.is(result) && !Errno.ESRCH.is(result);
    return (int) Math.max(0, result);
  }

  /**
   * Copy from or to the target. The range is split at a page, so that what lies before an unmapped
   * one still comes.
   */
  private long transfer(long function, long address, int length) {
    if (address == 0 || length == 0) {
      return 0;
    }
    long first = Math.min(length, 4096 - (address & 4095));
    memory
        .bytes
        .putLong(VECTORS, memory.address + DATA)
        .putLong(VECTORS + 8, length)
        .putLong(VECTORS + 16, address)
        .putLong(VECTORS + 24, first)
        .putLong(VECTORS + 32, address + first)
        .putLong(VECTORS + 40, length - first);
    return Native.orErrno(
        Native.call(
            function,
            thread(),
            memory.address + VECTORS,
            1,
            memory.address + VECTORS + 16,
            first < length ? 2 : 1,
            0));
  }
}
