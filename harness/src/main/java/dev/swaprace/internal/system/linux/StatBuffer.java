package dev.swaprace.internal.system.linux;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Read and change the two structures that the kernel fills for a {@code stat}. */
public enum StatBuffer {
  STAT(Arch.CURRENT.pick(144, 128), 8, Arch.CURRENT.pick(28, 24)),
  STATX(256, 32, 20);

  /**
   * The user and group that a target is shown for what the attacker made. Debian keeps this number
   * unassigned.
   */
  public static final int OTHER_USER = 65_500;

  public final int size;
  private final int inode;
  private final int owner;

  StatBuffer(int size, int inode, int owner) {
    this.size = size;
    this.inode = inode;
    this.owner = owner;
  }

  /** Find the structure that a system call fills, or return null. */
  public static @Nullable StatBuffer filledBy(long call) {
    if (call == Arch.CURRENT.pick(332, 291)) {
      return STATX;
    }
    boolean plain =
        Arch.CURRENT == Arch.X86_64
            ? (call >= 4 && call <= 6) || call == 262
            : call == 79 || call == 80;
    return plain ? STAT : null;
  }

  /** Give the index of the argument that points to it in such a call. */
  public static int argumentOf(long call) {
    return filledBy(call) == STATX ? 4 : call == Arch.CURRENT.pick(262, 79) ? 2 : 1;
  }

  /** Join a device's numbers as {@code makedev} does. */
  static long device(long major, long minor) {
    return (major & 0xFFF) << 8 | (major & ~0xFFFL) << 32 | (minor & 0xFF) | (minor & ~0xFFL) << 12;
  }

  public long device(ByteBuffer filled) {
    return this == STAT ? filled.getLong(0) : device(filled.getInt(136), filled.getInt(140));
  }

  public long inode(ByteBuffer filled) {
    return filled.getLong(inode);
  }

  public ByteBuffer giveToOtherUser(ByteBuffer filled) {
    return filled.putInt(owner, OTHER_USER).putInt(owner + 4, OTHER_USER);
  }
}
