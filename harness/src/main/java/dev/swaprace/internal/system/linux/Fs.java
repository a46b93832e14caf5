package dev.swaprace.internal.system.linux;

import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.model.Kind;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Make file-system calls. A method that returns a number returns the negated errno on failure. */
public final class Fs {
  public static final int CWD = -100;
  public static final int WRITE = 01;
  public static final int READ_WRITE = 02;
  public static final int CREATE = 0100;
  public static final int EXCLUSIVE = 0200;
  public static final int TRUNCATE = 01000;
  public static final int NONBLOCK = 04000;
  public static final int CLOSE_ON_EXEC = 02000000;
  public static final int NOFOLLOW = Arch.CURRENT.noFollow;
  public static final int DIRECTORY = Arch.CURRENT.directory;
  public static final int PATH = 010000000;
  public static final int PATH_MAX = 4096;

  private static final int NO_ATIME = 01000000;
  private static final int BIRTH = 0x800;
  static final int SECOND = PATH_MAX + 8;
  static final int DATA = 2 * SECOND;
  private static final int DATA_SIZE = 32 * 1024;
  static final ThreadLocal<Memory> SCRATCH =
      ThreadLocal.withInitial(() -> new Memory(DATA + DATA_SIZE));

  /** Name one entry of a listing. */
  public record Child(String name, boolean mayBeDirectory) {}

  /** Describe a mounted file system. */
  public record Mount(boolean tmpfs, boolean noExec, long freeBytes) {}

  private Fs() {}

  static long at(int offset, String path) {
    byte[] bytes = Bytes.encode(path);
    // A path cut to PATH_MAX has no room for its NUL, so the kernel refuses it as too long.
    return SCRATCH
        .get()
        .putString(offset, bytes.length > PATH_MAX ? Arrays.copyOf(bytes, PATH_MAX) : bytes);
  }

  /** Say whether the kernel would refuse a path for its length. */
  public static boolean isTooLong(String path) {
    return path.length() > PATH_MAX / 4 && Bytes.encode(path).length >= PATH_MAX;
  }

  public static int open(int directory, String path, int flags, int mode) {
    return (int) Syscall.OPENAT.call(directory, at(0, path), flags | CLOSE_ON_EXEC, mode, 0);
  }

  public static void close(int descriptor) {
    if (descriptor >= 0) {
      Syscall.CLOSE.call(descriptor);
    }
  }

  public static Stat lstat(String path) {
    return statx(CWD, path, 0x100);
  }

  public static Stat stat(String path) {
    return statx(CWD, path, 0);
  }

  public static Stat fstat(int descriptor) {
    return statx(descriptor, "", 0x1000);
  }

  private static Stat statx(int directory, String path, int flags) {
    Memory memory = SCRATCH.get();
    long result = Syscall.STATX.call(directory, at(0, path), flags, 0x7FF, memory.address + DATA);
    return result < 0 ? Stat.MISSING : Stat.read(memory.bytes, DATA);
  }

  /**
   * Give the structure that a {@code stat} or {@code lstat} of a path fills, or null if that fails.
   */
  public static @Nullable ByteBuffer describe(String path, boolean follow, StatBuffer kind) {
    Memory memory = SCRATCH.get();
    int flags = follow ? 0 : 0x100;
    long result =
        kind == StatBuffer.STATX
            ? Syscall.STATX.call(CWD, at(0, path), flags, 0xFFF, memory.address + DATA)
            : Syscall.FSTATAT.call(CWD, at(0, path), memory.address + DATA, flags, 0);
    return result < 0
        ? null
        : ByteBuffer.wrap(memory.copy(DATA, kind.size)).order(ByteOrder.nativeOrder());
  }

  /** Give the time at which a file was made, in nanoseconds, or 0 if that is not known. */
  public static long born(String path) {
    Memory memory = SCRATCH.get();
    long result = Syscall.STATX.call(CWD, at(0, path), 0x100, BIRTH, memory.address + DATA);
    return result < 0 || (memory.bytes.getInt(DATA) & BIRTH) == 0
        ? 0
        : Stat.time(memory.bytes, DATA + 80);
  }

  /** Ask whether this process has rights on a path, given as the three bits of a mode. */
  public static long access(String path, int rights) {
    return Syscall.FACCESSAT.call(CWD, at(0, path), rights);
  }

  /** Say whether this process is root, whom no mode or owner stops. */
  public static boolean isPrivileged() {
    return Syscall.GETEUID.call(0) == 0;
  }

  public static @Nullable String readLink(String path) {
    Memory memory = SCRATCH.get();
    long length = Syscall.READLINKAT.call(CWD, at(0, path), memory.address + DATA, PATH_MAX, 0);
    return length < 0 ? null : Bytes.decode(memory.copy(DATA, (int) length));
  }

  public static long rename(int fromDirectory, String from, int toDirectory, String to) {
    return Syscall.RENAMEAT2.call(fromDirectory, at(0, from), toDirectory, at(SECOND, to), 0);
  }

  /** Change the mode of what a descriptor holds, even one that was opened with {@link #PATH}. */
  public static long chmod(int descriptor, int mode) {
    return Syscall.FCHMODAT.call(CWD, at(0, "/proc/self/fd/" + descriptor), mode);
  }

  /** Take an exclusive lock without waiting. It lasts until the descriptor is closed. */
  public static long lock(int descriptor) {
    return Syscall.FLOCK.call(descriptor, 2 | 4, 0);
  }

  public static long unlink(int directory, String name) {
    return Syscall.UNLINKAT.call(directory, at(0, name), 0);
  }

  public static long rmdir(int directory, String name) {
    return Syscall.UNLINKAT.call(directory, at(0, name), 0x200);
  }

  /** Read once. The result is empty at the end of the file, and null on an error. */
  public static byte @Nullable [] read(int descriptor) {
    Memory memory = SCRATCH.get();
    long length = Syscall.READ.call(descriptor, memory.address + DATA, DATA_SIZE);
    return length < 0 ? null : memory.copy(DATA, (int) length);
  }

  /** Read a whole file without following a link or waiting for a FIFO, or return null. */
  public static byte @Nullable [] content(String path) {
    return readAll(open(CWD, path, NOFOLLOW | NONBLOCK, 0));
  }

  /** Read a regular file of up to so many bytes as text, through links; or return null. */
  public static @Nullable String smallFile(String path, long limit) {
    Stat stat = stat(path);
    byte[] content =
        stat.kind() == Kind.FILE && stat.size() <= limit
            ? readAll(open(CWD, path, NONBLOCK, 0))
            : null;
    return content == null ? null : Bytes.decode(content);
  }

  /** Do as {@link #content} does, and leave its access time alone if it is ours. */
  public static byte @Nullable [] contentUnnoticed(String path) {
    return readAll(openUnnoticed(path, NONBLOCK));
  }

  static int openUnnoticed(String path, int flags) {
    int descriptor = open(CWD, path, flags | NOFOLLOW | NO_ATIME, 0);
    return Errno.EPERM.is(descriptor) ? open(CWD, path, flags | NOFOLLOW, 0) : descriptor;
  }

  private static byte @Nullable [] readAll(int descriptor) {
    if (descriptor < 0) {
      return null;
    }
    ByteArrayOutputStream all = new ByteArrayOutputStream(0);
    byte[] part;
    while ((part = read(descriptor)) != null && part.length > 0) {
      all.writeBytes(part);
    }
    close(descriptor);
    return part == null ? null : all.toByteArray();
  }

  /** Read a small file of {@code /proc}, which is empty if its process has gone. */
  public static String text(String path) {
    byte[] content = content(path);
    return content == null ? "" : Bytes.decode(content);
  }

  /**
   * Read the decimal or hex digits of one field of {@code /proc/PID/status}. They are empty if the
   * process has gone.
   */
  public static String status(String process, String name) {
    Matcher field =
        Pattern.compile("\n" + name + ":\\s*(\\p{XDigit}+)")
            .matcher(text("/proc/" + process + "/status"));
    return field.find() ? field.group(1) : "";
  }

  /** Give the process of a thread, or the thread itself if it has gone. */
  public static int processOf(int thread) {
    String group = status(Integer.toString(thread), "Tgid");
    return group.isEmpty() ? thread : Integer.parseInt(group);
  }

  /** List the processes that one thread has started, and that have not been waited for. */
  public static List<Integer> childrenOf(int thread) {
    return Stream.of(text("/proc/" + thread + "/task/" + thread + "/children").split(" "))
        .filter(child -> !child.isBlank())
        .map(Integer::valueOf)
        .toList();
  }

  /** Give the parent of a process, or 0 if it has gone. */
  public static int parentOf(int process) {
    return Integer.parseInt("0" + status(Integer.toString(process), "PPid"));
  }

  /** List a process and its ancestors, nearest first. Each is looked up only when it is needed. */
  public static IntStream upFrom(int process) {
    return IntStream.iterate(process, at -> at > 1, Fs::parentOf);
  }

  public static long write(int descriptor, byte[] content) {
    Memory memory = SCRATCH.get();
    for (int done = 0; done < content.length; ) {
      int length = Math.min(DATA_SIZE, content.length - done);
      memory.bytes.put(DATA, content, done, length);
      long written = Syscall.WRITE.call(descriptor, memory.address + DATA, length);
      if (written < 0) {
        return written;
      }
      done += (int) written;
    }
    return 0;
  }

  public static List<Child> list(int directory) {
    Memory memory = SCRATCH.get();
    List<Child> children = new ArrayList<>();
    long length;
    while ((length = Syscall.GETDENTS.call(directory, memory.address + DATA, DATA_SIZE)) > 0) {
      for (int at = DATA; at < DATA + length; at += memory.bytes.getShort(at + 16)) {
        String name = memory.string(at + 19, 256);
        int type = memory.bytes.get(at + 18);
        if (!name.equals(".") && !name.equals("..")) {
          children.add(new Child(name, type == 4 || type == 0));
        }
      }
    }
    return children;
  }

  /**
   * List a directory's names in order. One that cannot be read has none. Its access time stays, if
   * it is ours.
   */
  public static List<String> names(String path) {
    int directory = openUnnoticed(path, DIRECTORY);
    List<String> names = new ArrayList<>();
    if (directory >= 0) {
      for (Child child : list(directory)) {
        names.add(child.name());
      }
      close(directory);
    }
    Collections.sort(names);
    return names;
  }

  /** Make a pipe, and return its reading and its writing end. */
  public static int[] pipe() {
    Memory memory = SCRATCH.get();
    SystemException.check(
        Syscall.PIPE.call(memory.address + DATA, CLOSE_ON_EXEC, 0), "make", "a pipe");
    return new int[] {memory.bytes.getInt(DATA), memory.bytes.getInt(DATA + 4)};
  }

  public static Mount mount(String path) {
    Memory memory = SCRATCH.get();
    if (Syscall.STATFS.call(at(0, path), memory.address + DATA, 0) < 0) {
      return new Mount(false, false, 0);
    }
    ByteBuffer in = memory.bytes;
    return new Mount(
        in.getLong(DATA) == 0x01021994,
        (in.getLong(DATA + 80) & 8) != 0,
        in.getLong(DATA + 8) * in.getLong(DATA + 32));
  }

  static long watch(int inotify, String path, int mask) {
    return Syscall.INOTIFY_ADD.call(inotify, at(0, path), mask);
  }
}
