package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Hold a block of native memory, which lives as long as this object. */
public final class Memory {
  public final ByteBuffer bytes;
  public final long address;

  public Memory(int size) {
    bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
    address = Native.address(bytes);
  }

  /** Store a C string and return its address. */
  public long putString(int offset, byte[] text) {
    bytes.put(offset, text).put(offset + text.length, (byte) 0);
    return address + offset;
  }

  /** Read up to the first NUL, or up to a limit. */
  public String string(int offset, int limit) {
    int length = 0;
    while (length < limit && bytes.get(offset + length) != 0) {
      length++;
    }
    return Bytes.decode(copy(offset, length));
  }

  public byte[] copy(int offset, int length) {
    byte[] copy = new byte[length];
    bytes.get(offset, copy);
    return copy;
  }
}
