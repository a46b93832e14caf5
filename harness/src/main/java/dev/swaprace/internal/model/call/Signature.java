package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.linux.Arch;
import dev.swaprace.internal.system.linux.StatBuffer;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.model.Operation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decode the arguments of one function into a request.
 *
 * @param layout a letter for each argument: {@code p} a path, {@code d} the descriptor for the next
 *     path, {@code s} a socket address, {@code o} open flags, {@code h} an {@code open_how}, {@code
 *     a} {@code AT_*} flags, {@code f} the same where {@code AT_SYMLINK_FOLLOW} applies, {@code u}
 *     those of {@code unlinkat}, {@code i} an inotify mask, {@code n} fanotify flags, {@code b} a
 *     stream's append switch, {@code r} the mode of a {@code RandomAccessFile}, {@code m} the mode
 *     to create with or to ask about, {@code w} an owner, {@code x} the flags of {@code renameat2},
 *     {@code -} anything else
 */
public record Signature(Operation operation, String layout, Set<Flag> fixed) {
  private static final String FLAG_LETTERS = "oxafuinr";

  public static Signature of(Operation operation, String layout, Flag... fixed) {
    return new Signature(operation, layout, Set.of(fixed));
  }

  /** Return null if the call names no entry, as with {@code AT_EMPTY_PATH}. */
  public @Nullable Request decode(Arguments arguments) {
    Operation decoded = operation;
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    flags.addAll(fixed);
    List<PathArgument> paths = new ArrayList<>(2);
    int directory = PathArgument.CWD;
    int mode = Request.usualMode(operation);
    int bits = 0;
    for (int i = 0; i < layout.length(); i++) {
      char letter = layout.charAt(i);
      bits = 31 * bits + (FLAG_LETTERS.indexOf(letter) < 0 ? 0 : (int) arguments.number(i));
      switch (letter) {
        case 'p', 's' -> {
          String path = path(arguments, i);
          if (!path.isEmpty()) {
            paths.add(new PathArgument(directory, path));
          }
        }
        case 'd' -> directory = (int) arguments.number(i);
        case 'o' -> openFlags(arguments.number(i), flags);
        case 'h' -> {
          ByteBuffer how = arguments.struct(i, 24);
          bits += how.hashCode();
          mode = openHow(how, flags);
        }
        case 'm' -> mode = (int) arguments.number(i) & 0777;
        case 'w' -> {
          if (isNewOwner((int) arguments.number(i))) {
            flags.add(Flag.NEW_OWNER);
          }
        }
        case 'x' -> {
          set(flags, Flag.NOREPLACE, arguments.number(i), 1);
          set(flags, Flag.EXCHANGE, arguments.number(i), 2);
        }
        case 'a' -> set(flags, Flag.NOFOLLOW, arguments.number(i), 0x100);
        case 'f' -> set(flags, Flag.FOLLOW, arguments.number(i), 0x400);
        case 'u' -> decoded = (arguments.number(i) & 0x200) != 0 ? Operation.RMDIR : operation;
        case 'i' -> set(flags, Flag.NOFOLLOW, arguments.number(i), 0x2000000);
        case 'n' -> set(flags, Flag.NOFOLLOW, arguments.number(i), 0x4);
        case 'b' -> flags.add(arguments.number(i) != 0 ? Flag.APPEND : Flag.TRUNCATE);
        case 'r' -> openFlags((arguments.number(i) & 2) != 0 ? 0102 : 0, flags);
        default -> {}
      }
    }
    return paths.isEmpty() ? null : new Request(decoded, flags, paths, mode, bits);
  }

  /** List which arguments hold the paths of the request that {@link #decode} gives. */
  public List<Integer> pathArguments(Arguments arguments) {
    return IntStream.range(0, layout.length())
        .filter(i -> !path(arguments, i).isEmpty())
        .boxed()
        .toList();
  }

  private String path(Arguments arguments, int index) {
    String path =
        switch (layout.charAt(index)) {
          case 'p' -> arguments.path(index);
          case 's' ->
              socketPath(arguments.struct(index, addressLength((int) arguments.number(index + 1))));
          default -> null;
        };
    return path == null ? "" : path;
  }

  /** Say whether a {@code chown} to this user takes a file from the attacker. */
  public static boolean isNewOwner(int user) {
    return user != -1 && user != StatBuffer.OTHER_USER;
  }

  /** Say how much of a socket's address can matter, given the length that a call states. */
  public static int addressLength(int stated) {
    return Math.max(0, Math.min(110, stated));
  }

  /**
   * Give the path in a socket's address, which is empty if it is abstract; or null for another
   * family.
   */
  public static @Nullable String socketPath(ByteBuffer address) {
    if (address.limit() < 3 || address.getShort(0) != 1) {
      return null;
    }
    int end = 2;
    while (end < address.limit() && address.get(end) != 0) {
      end++;
    }
    byte[] path = new byte[end - 2];
    address.get(2, path);
    return Bytes.decode(path);
  }

  /** Return the mode. */
  private static int openHow(ByteBuffer how, Set<Flag> flags) {
    if (how.limit() < 24) {
      return 0;
    }
    openFlags(how.getLong(0), flags);
    set(flags, Flag.CONFINED, how.getLong(16), 0x04 | 0x08 | 0x10);
    set(flags, Flag.IN_ROOT, how.getLong(16), 0x10);
    return (int) how.getLong(8) & 0777;
  }

  private static void openFlags(long bits, Set<Flag> flags) {
    set(flags, Flag.WRITE, bits, 03);
    if ((bits & 03) == 01) {
      flags.add(Flag.WRITE_ONLY);
    }
    set(flags, Flag.CREATE, bits, 0100);
    set(flags, Flag.EXCLUSIVE, bits, 0200);
    set(flags, Flag.TRUNCATE, bits, 01000);
    set(flags, Flag.APPEND, bits, 02000);
    set(flags, Flag.NONBLOCK, bits, 04000);
    set(flags, Flag.NOATIME, bits, 01000000);
    set(flags, Flag.PATH, bits, 010000000);
    set(flags, Flag.TMPFILE, bits, 020000000);
    set(flags, Flag.DIRECTORY, bits, Arch.CURRENT.directory);
    set(flags, Flag.NOFOLLOW, bits, Arch.CURRENT.noFollow);
  }

  private static void set(Set<Flag> flags, Flag flag, long bits, int mask) {
    if ((bits & mask) != 0) {
      flags.add(flag);
    }
  }
}
