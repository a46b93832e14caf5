package dev.swaprace.safedir;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;

/** Hold what statx says of one file. */
final class Status {
  private static final int BASIC_FIELDS = 0x7ff;
  private static final int TYPE = 0xF000;

  private final ByteBuffer fields;

  private Status(byte[] filled) {
    fields = ByteBuffer.wrap(filled).order(ByteOrder.nativeOrder());
  }

  static Status of(int directory, String name, int flags) throws Errno {
    byte[] filled = new byte[256];
    if (Arguments.fits(name)) {
      Arguments in = Arguments.with(name);
      Kernel.check(
          Kernel.C.statx(directory, in.namePointer(), flags, BASIC_FIELDS, in.structurePointer()));
      in.copyStructure(filled);
    } else {
      Kernel.check(Kernel.C.statx(directory, RawNames.forC(name), flags, BASIC_FIELDS, filled));
    }
    return new Status(filled);
  }

  boolean isRegular() {
    return (fields.getShort(28) & TYPE) == 0x8000;
  }

  boolean isDirectory() {
    return (fields.getShort(28) & TYPE) == 0x4000;
  }

  boolean isLink() {
    return (fields.getShort(28) & TYPE) == 0xA000;
  }

  /** Refuse what could block, or act, when it is opened. */
  Status requireOrdinary() throws Errno {
    if (!isRegular() && !isDirectory()) {
      throw isLink() ? Resolver.linkRefused() : Errno.notRegular();
    }
    return this;
  }

  int mode() {
    return fields.getShort(28) & 07777;
  }

  int blockSize() {
    return fields.getInt(4);
  }

  int user() {
    return fields.getInt(20);
  }

  int group() {
    return fields.getInt(24);
  }

  Instant accessed() {
    return Instant.ofEpochSecond(fields.getLong(64), fields.getInt(72));
  }

  Instant modified() {
    return Instant.ofEpochSecond(fields.getLong(112), fields.getInt(120));
  }

  /** Compare the inode and the device. */
  boolean isSameFile(Status other) {
    return fields.getLong(32) == other.fields.getLong(32)
        && fields.getLong(136) == other.fields.getLong(136);
  }
}
