package dev.swaprace.safedir;

import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jnr.ffi.Pointer;

/**
 * Keep a little native memory for each thread, in which the commonest calls get their arguments.
 * JNR's way of passing an array costs as much as such a call does. A bare address would cost less
 * still, but Swaprace could not tell it from a number, and so could not race the call.
 */
final class Arguments {
  /** Where a structure of up to this size ends, a name starts. */
  private static final int NAME_AT = 256;

  private static final int SIZE = 1024;

  /** The value's class is the JDK's, so a thread does not keep this class loader alive. */
  private static final ThreadLocal<ByteBuffer> MEMORY =
      ThreadLocal.withInitial(Arguments::allocate);

  private static final int ADDRESS_AT = SIZE - Long.BYTES;

  final ByteBuffer structure;

  private Arguments(ByteBuffer memory) {
    structure = memory;
  }

  private static ByteBuffer allocate() {
    ByteBuffer memory = ByteBuffer.allocateDirect(SIZE).order(ByteOrder.nativeOrder());
    return memory.putLong(ADDRESS_AT, Pointer.wrap(Kernel.RUNTIME, memory).address());
  }

  static boolean fits(String rawName) {
    return NAME_AT + rawName.length() < ADDRESS_AT;
  }

  /** Take this thread's memory, until its next call, and put a name that fits in it. */
  static Arguments with(String rawName) {
    ByteBuffer memory = MEMORY.get();
    for (int i = 0; i < rawName.length(); i++) {
      memory.put(NAME_AT + i, (byte) rawName.charAt(i));
    }
    return new Arguments(memory.put(NAME_AT + rawName.length(), (byte) 0));
  }

  Pointer structurePointer() {
    return Pointer.wrap(Kernel.RUNTIME, structure.getLong(ADDRESS_AT));
  }

  Pointer namePointer() {
    return Pointer.wrap(Kernel.RUNTIME, structure.getLong(ADDRESS_AT) + NAME_AT);
  }

  void copyStructure(byte[] into) {
    // Java 8 has this method only on Buffer.
    ((Buffer) structure).rewind();
    structure.get(into);
  }
}
