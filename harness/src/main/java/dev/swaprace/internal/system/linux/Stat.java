package dev.swaprace.internal.system.linux;

import dev.swaprace.model.Kind;
import java.nio.ByteBuffer;

/** Hold what {@code statx} says of a file. Times are in nanoseconds. */
public record Stat(
    Kind kind,
    int mode,
    int owner,
    int group,
    int links,
    long device,
    long inode,
    long size,
    long accessed,
    long modified,
    long changed) {
  public static final Stat MISSING = new Stat(Kind.MISSING, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);

  private static final int SHARED = 01002;

  static Stat read(ByteBuffer in, int at) {
    int mode = in.getShort(at + 28) & 0xFFFF;
    Kind kind =
        switch (mode >> 12) {
          case 8 -> Kind.FILE;
          case 4 -> Kind.DIRECTORY;
          case 10 -> Kind.LINK;
          case 1 -> Kind.FIFO;
          default -> Kind.OTHER;
        };
    return new Stat(
        kind,
        mode & 07777,
        in.getInt(at + 20),
        in.getInt(at + 24),
        in.getInt(at + 16),
        StatBuffer.device(in.getInt(at + 136), in.getInt(at + 140)),
        in.getLong(at + 32),
        in.getLong(at + 40),
        time(in, at + 64),
        time(in, at + 112),
        time(in, at + 96));
  }

  static long time(ByteBuffer in, int at) {
    return in.getLong(at) * 1_000_000_000 + in.getInt(at + 8);
  }

  public boolean exists() {
    return kind != Kind.MISSING;
  }

  public boolean isDirectory() {
    return kind == Kind.DIRECTORY;
  }

  /** Say whether it has the mode of /tmp: sticky, and open to every user's writes. */
  public boolean isShared() {
    return (mode & SHARED) == SHARED;
  }
}
