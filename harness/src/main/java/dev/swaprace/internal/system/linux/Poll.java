package dev.swaprace.internal.system.linux;

/** Wait until one of a few descriptors has something to read, or has hung up. */
public final class Poll {
  private final Memory memory = new Memory(64);
  private final int count;

  public Poll(int... descriptors) {
    count = descriptors.length;
    for (int slot = 0; slot < count; slot++) {
      set(slot, descriptors[slot]);
    }
  }

  /** Put a descriptor in a slot. A negative one is passed over. */
  public void set(int slot, int descriptor) {
    memory.bytes.putInt(16 + 8 * slot, descriptor).putInt(20 + 8 * slot, 1);
  }

  /** Wait, and return false if the time ran out. */
  public boolean await(long nanos) {
    long wait = Math.max(0, nanos);
    memory.bytes.putLong(0, wait / 1_000_000_000).putLong(8, wait % 1_000_000_000);
    return Syscall.PPOLL.call(memory.address + 16, count, memory.address, 0, 0) > 0;
  }

  public boolean readable(int slot) {
    return (events(slot) & 1) != 0;
  }

  public boolean hungUp(int slot) {
    return (events(slot) & 0x10) != 0;
  }

  private int events(int slot) {
    return memory.bytes.getShort(22 + 8 * slot);
  }
}
