package dev.swaprace.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import jnr.ffi.LibraryLoader;
import jnr.ffi.annotations.In;
import jnr.ffi.annotations.Out;
import net.bytebuddy.jar.asm.Type;

/** Make the calls for real, through JNR. */
final class RealKernel implements Kernel {
  public interface C {
    int openat(int at, String path, int flags, int mode);

    int statx(int at, String path, int flags, int mask, @Out byte[] buffer);

    int readlinkat(int at, String path, @Out byte[] buffer, long size);

    String realpath(String path, byte[] buffer);

    int mkdirat(int at, String path, int mode);

    int unlinkat(int at, String path, int flags);

    int fchmodat(int at, String path, int mode, int flags);

    int renameat(int fromAt, String from, int toAt, String to);

    int symlink(String destination, String path);

    int socket(int domain, int type, int protocol);

    int bind(int socket, @In byte[] address, int length);

    int connect(int socket, @In byte[] address, int length);

    int read(int descriptor, @Out byte[] buffer, long size);

    int getdents64(int descriptor, @Out byte[] buffer, long size);

    int write(int descriptor, @In byte[] buffer, long size);

    int close(int descriptor);

    int geteuid();
  }

  private static final C LIBC = LibraryLoader.create(C.class).load("c");
  private static final int USER = LIBC.geteuid();
  static final boolean PRIVILEGED = USER == 0;

  private static final boolean ARM = System.getProperty("os.arch").equals("aarch64");
  private static final int NONBLOCK = 04000;
  private static final Map<Open, Integer> FLAGS =
      Map.of(
          Open.WRITE,
          01,
          Open.CREATE,
          0100,
          Open.EXCLUSIVE,
          0200,
          Open.TRUNCATE,
          01000,
          Open.DIRECTORY,
          ARM ? 040000 : 0200000,
          Open.NOFOLLOW,
          ARM ? 0100000 : 0400000);

  private static int check(int result) {
    if (result < 0) {
      throw new Failure(jnr.ffi.Runtime.getSystemRuntime().getLastError());
    }
    return result;
  }

  @Override
  public int open(int at, String path, Set<Open> flags, int mode) {
    return check(LIBC.openat(at, path, flags.stream().mapToInt(FLAGS::get).sum() | NONBLOCK, mode));
  }

  @Override
  public Status stat(int at, String path, boolean follow) {
    return statx(at, path, follow ? 0 : 0x100);
  }

  @Override
  public Status fstat(int descriptor) {
    return statx(descriptor, "", 0x1000);
  }

  private static Status statx(int at, String path, int flags) {
    byte[] buffer = new byte[256];
    check(LIBC.statx(at, path, flags, 0x7FF, buffer));
    ByteBuffer fields = ByteBuffer.wrap(buffer).order(ByteOrder.nativeOrder());
    int mode = fields.getShort(28) & 0xFFFF;
    Type type =
        Map.of(8, Type.FILE, 4, Type.DIRECTORY, 10, Type.LINK, 12, Type.SOCKET)
            .getOrDefault(mode >> 12, Type.OTHER);
    return new Status(type, fields.getLong(32), mode & 0777, fields.getInt(20) == USER);
  }

  @Override
  public String readlink(int at, String path) {
    byte[] buffer = new byte[1024];
    return new String(buffer, 0, check(LIBC.readlinkat(at, path, buffer, buffer.length)), UTF_8);
  }

  @Override
  public String realpath(String path) {
    byte[] buffer = new byte[4096];
    check(LIBC.realpath(path, buffer) == null ? -1 : 0);
    String text = new String(buffer, UTF_8);
    return text.substring(0, text.indexOf(0));
  }

  @Override
  public void mkdir(int at, String path, int mode) {
    check(LIBC.mkdirat(at, path, mode));
  }

  @Override
  public void unlink(int at, String path) {
    check(LIBC.unlinkat(at, path, 0));
  }

  @Override
  public void rmdir(int at, String path) {
    check(LIBC.unlinkat(at, path, 0x200));
  }

  @Override
  public void chmod(int at, String path, int mode) {
    check(LIBC.fchmodat(at, path, mode, 0));
  }

  @Override
  public void rename(int fromAt, String from, int toAt, String to) {
    check(LIBC.renameat(fromAt, from, toAt, to));
  }

  @Override
  public void symlink(String destination, String path) {
    check(LIBC.symlink(destination, path));
  }

  @Override
  public void mksocket(String path) {
    withSocket(path, true);
    chmod(NO_DIRECTORY, path, 0755);
  }

  @Override
  public void connect(String path) {
    withSocket(path, false);
  }

  private static void withSocket(String path, boolean bind) {
    byte[] address =
        ByteBuffer.allocate(110)
            .order(ByteOrder.nativeOrder())
            .putShort((short) 1)
            .put(path.getBytes(UTF_8))
            .array();
    int socket = check(LIBC.socket(1, 1, 0));
    try {
      check(
          bind
              ? LIBC.bind(socket, address, address.length)
              : LIBC.connect(socket, address, address.length));
    } finally {
      LIBC.close(socket);
    }
  }

  @Override
  public String pathOf(int descriptor) {
    return readlink(NO_DIRECTORY, "/proc/self/fd/" + descriptor);
  }

  @Override
  public String read(int descriptor) {
    byte[] buffer = new byte[4096];
    if (fstat(descriptor).type() != Type.DIRECTORY) {
      return new String(buffer, 0, check(LIBC.read(descriptor, buffer, buffer.length)), UTF_8);
    }
    int length = check(LIBC.getdents64(descriptor, buffer, buffer.length));
    Set<String> names = new TreeSet<>();
    for (int at = 0; at < length; at += buffer[at + 16] & 0xFF) {
      String rest = new String(buffer, at + 19, length - at - 19, UTF_8);
      names.add(rest.substring(0, rest.indexOf(0)));
    }
    names.removeAll(Set.of(".", ".."));
    return String.join(" ", names);
  }

  @Override
  public void write(int descriptor, String text) {
    byte[] bytes = text.getBytes(UTF_8);
    check(LIBC.write(descriptor, bytes, bytes.length));
  }

  @Override
  public void close(int descriptor) {
    LIBC.close(descriptor);
  }
}
