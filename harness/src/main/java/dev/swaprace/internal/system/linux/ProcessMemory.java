package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;

/** Read the memory of another process. Pages are kept until the next {@link #turnTo}. */
public final class ProcessMemory {
  /** Say that an address holds nothing, or is kept from us. */
  public static final class Unreadable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unreadable() {
      super(null, null, false, false);
    }
  }

  private static final long READ = Native.function("process_vm_readv");
  private static final int PAGE = 1024;
  private static final int MAX_BYTES = 1 << 20;

  private final Memory buffer = new Memory(32 + PAGE);
  private final Map<Long, ByteBuffer> pages = new HashMap<>();
  private int thread;

  /** Look at a thread's process, as it is now. */
  public void turnTo(int other) {
    thread = other;
    pages.clear();
  }

  private ByteBuffer page(long address) {
    return pages.computeIfAbsent(
        address & -PAGE,
        start -> {
          buffer
              .bytes
              .putLong(0, buffer.address + 32)
              .putLong(8, PAGE)
              .putLong(16, start)
              .putLong(24, PAGE);
          if (Native.call(READ, thread, buffer.address, 1, buffer.address + 16, 1, 0) != PAGE) {
            throw new Unreadable();
          }
          return ByteBuffer.wrap(buffer.copy(32, PAGE)).order(ByteOrder.nativeOrder());
        });
  }

  /** Read an unsigned byte. */
  public int byteAt(long address) {
    return page(address).get((int) (address & (PAGE - 1))) & 0xFF;
  }

  /** Read an unsigned short. Like the longer numbers, it must be aligned. */
  public int shortAt(long address) {
    return page(address).getShort((int) (address & (PAGE - 1))) & 0xFFFF;
  }

  public int intAt(long address) {
    return page(address).getInt((int) (address & (PAGE - 1)));
  }

  public long word(long address) {
    return page(address).getLong((int) (address & (PAGE - 1)));
  }

  public byte[] bytes(long address, long length) {
    if (length < 0 || length > MAX_BYTES) {
      throw new Unreadable();
    }
    byte[] bytes = new byte[(int) length];
    for (int done = 0; done < length; ) {
      int offset = (int) ((address + done) & (PAGE - 1));
      int part = Math.min(bytes.length - done, PAGE - offset);
      page(address + done).get(offset, bytes, done, part);
      done += part;
    }
    return bytes;
  }

  /** Read a C string. */
  public String string(long address) {
    int length = 0;
    for (ByteBuffer page = page(address); length <= MAX_BYTES; length++) {
      int offset = (int) ((address + length) & (PAGE - 1));
      page = offset == 0 ? page(address + length) : page;
      if (page.get(offset) == 0) {
        break;
      }
    }
    return Bytes.decode(bytes(address, length));
  }
}
