package dev.swaprace.internal.system.linux;

/**
 * Build a set of Landlock rules. A thread that takes them on, and all that it starts, can read
 * anything and change only what they allow. Landlock does not cover modes, owners, times or
 * extended attributes.
 */
public final class Landlock implements AutoCloseable {
  /** The right to write to a file that exists, and to truncate it. */
  public static final long WRITE = 1L << 1 | 1L << 14;

  public static final long MAKE_FILE = 1L << 8;

  /** Every right to change something. */
  public static final long ALL = WRITE | 0x3FF0;

  private static final long TRUNCATE = 1L << 14;
  private static final int FIRST_WITH_RENAMES = 2;
  private static final int FIRST_WITH_TRUNCATION = 3;
  private static final int BENEATH = 1;
  private static final int VERSION = (int) Syscall.LANDLOCK_CREATE.call(0, 0, 1);

  private final long known = VERSION < FIRST_WITH_TRUNCATION ? ALL & ~TRUNCATE : ALL;
  private final int descriptor;

  /** Start with rules that allow no change. */
  public Landlock() {
    Memory memory = Fs.SCRATCH.get();
    memory.bytes.putLong(Fs.DATA, known);
    descriptor =
        (int)
            SystemException.check(
                Syscall.LANDLOCK_CREATE.call(memory.address + Fs.DATA, 8, 0),
                "make",
                "the Landlock rules");
  }

  /** Give the version of Landlock that the kernel has, or 0. */
  public static int version() {
    return Math.max(0, VERSION);
  }

  /** Say whether it serves. The first version forbids every rename between directories. */
  public static boolean isAvailable() {
    return VERSION >= FIRST_WITH_RENAMES;
  }

  /** Give rights on a real path and all below it. One that does not exist gets none. */
  public void allow(String path, long rights) {
    int held = Pinned.open(path, Fs.PATH, 0);
    if (held < 0) {
      return;
    }
    long fitting = rights & known & (Fs.fstat(held).isDirectory() ? ALL : WRITE);
    Memory memory = Fs.SCRATCH.get();
    memory.bytes.putLong(Fs.DATA, fitting).putInt(Fs.DATA + 8, held);
    long result = Syscall.LANDLOCK_ADD.call(descriptor, BENEATH, memory.address + Fs.DATA);
    Fs.close(held);
    SystemException.check(result, "make a Landlock rule for", path);
  }

  public int descriptor() {
    return descriptor;
  }

  @Override
  public void close() {
    Fs.close(descriptor);
  }
}
