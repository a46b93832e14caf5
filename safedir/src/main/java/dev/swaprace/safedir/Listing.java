package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;

/** Read the raw names in a directory, a few hundred at a time. */
final class Listing {
  private static final int LENGTH_AT = 16;
  private static final int NAME_AT = 19;

  private Listing() {}

  /** Add the next names, of which there may be none, or return false at the end. */
  static boolean readSome(Descriptor directory, Collection<String> names) throws Errno {
    byte[] bytes = new byte[8192];
    long filled;
    try {
      filled =
          Kernel.check(
              Kernel.C.syscall(Kernel.SYS_GETDENTS64, directory.number, bytes, bytes.length));
    } catch (Errno e) {
      if (e.number == Errno.ENOENT) {
        return false; // It has been removed, so it is empty.
      }
      throw e;
    }
    ByteBuffer records = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    for (int at = 0; at < filled; at += records.getShort(at + LENGTH_AT)) {
      int length = 0;
      while (bytes[at + NAME_AT + length] != 0) {
        length++;
      }
      String name = new String(bytes, at + NAME_AT, length, ISO_8859_1);
      if (!name.equals(".") && !name.equals("..")) {
        names.add(name);
      }
    }
    return filled > 0;
  }

  /** Read from a descriptor whose position no other reader shares. */
  static Deque<String> readRest(Descriptor directory) throws Errno {
    Deque<String> names = new ArrayDeque<>();
    boolean more = true;
    while (more) {
      more = readSome(directory, names);
    }
    return names;
  }
}
