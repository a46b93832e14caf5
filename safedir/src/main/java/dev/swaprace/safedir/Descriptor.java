package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import jnr.ffi.LibraryLoader;
import jnr.ffi.Pointer;

/**
 * Own one open file or directory, and turn errors into the JDK's exceptions. Its path is for
 * messages only.
 */
final class Descriptor implements Closeable {
  private static final boolean ARM = System.getProperty("os.arch", "").equals("aarch64");

  static final LibC C = load();
  static final int NOFOLLOW = ARM ? 0100000 : 0400000;
  static final int DIRECTORY = (ARM ? 040000 : 0200000) | NOFOLLOW;
  static final int EXISTING_FILE = 04000 | 0400 | NOFOLLOW; // O_NONBLOCK | O_NOCTTY
  static final int NEW_FILE = 01 | 0100 | 0200 | NOFOLLOW; // O_WRONLY | O_CREAT | O_EXCL
  static final Descriptor WORKING_DIRECTORY = new Descriptor(-100, "");

  private static final int CLOSE_ON_EXEC = 02000000;
  private static final int CHUNK = 64 * 1024;
  private static final int EINTR = 4;

  final int number;
  final String path;

  private Descriptor(int number, String path) {
    this.number = number;
    this.path = path;
  }

  private static LibC load() {
    if (!System.getProperty("os.name", "").equals("Linux")
        || !Set.of("amd64", "aarch64").contains(System.getProperty("os.arch", ""))) {
      throw new UnsupportedOperationException("SafeDir needs Linux on x86_64 or aarch64.");
    }
    return LibraryLoader.create(LibC.class).load("c");
  }

  static int errno() {
    return jnr.ffi.Runtime.getRuntime(C).getLastError();
  }

  /** Take a name that ends in a NUL. */
  Descriptor open(byte[] name, int flags) throws IOException {
    int opened = C.openat(number, name, flags | CLOSE_ON_EXEC, 0600);
    check(opened, name);
    return new Descriptor(opened, pathOf(name));
  }

  Descriptor reopen() throws IOException {
    return open(new byte[] {'.', 0}, DIRECTORY);
  }

  private String pathOf(byte[] name) {
    String text = new String(name, 0, name.length - 1, UTF_8);
    return text.isEmpty() || text.equals(".") ? path : path.isEmpty() ? text : path + "/" + text;
  }

  void check(long result, byte[] name) throws IOException {
    if (result < 0) {
      int errno = errno();
      String file = pathOf(name);
      throw switch (errno) {
        case 2 -> new NoSuchFileException(file);
        case 13 -> new AccessDeniedException(file);
        case 17 -> new FileAlreadyExistsException(file);
        case 20 -> new NotDirectoryException(file);
        case 39 -> new DirectoryNotEmptyException(file);
        case 40 -> new FileSystemException(file, null, "Is a symbolic link");
        default -> new FileSystemException(file, null, C.strerror(errno));
      };
    }
  }

  private void check(long result) throws IOException {
    check(result, new byte[1]);
  }

  /** List the names, each with its NUL. */
  List<byte[]> names() throws IOException {
    Descriptor own = reopen();
    Pointer stream = C.fdopendir(own.number);
    if (stream == null) {
      try (own) {
        check(-1);
      }
      return List.of();
    }
    try {
      List<byte[]> names = new ArrayList<>();
      while (true) {

        Pointer entry = C.readdir(stream);
        if (entry == null) {
          return names;
        }
        byte[] name = new byte[entry.indexOf(19, (byte) 0, 256) + 1];
        entry.get(19, name, 0, name.length);
        if (name[0] != '.' || (name.length != 2 && (name.length != 3 || name[1] != '.'))) {
          names.add(name);
        }
      }
    } finally {
      C.closedir(stream);
    }
  }

  byte[] readRegularFile() throws IOException {
    byte[] stat = new byte[256];
    check(C.statx(number, new byte[1], 0x1000, 1, stat)); // AT_EMPTY_PATH, STATX_TYPE
    if ((ByteBuffer.wrap(stat).order(ByteOrder.nativeOrder()).getShort(28) & 0xF000) != 0x8000) {
      throw new FileSystemException(path, null, "Not a regular file");
    }
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    byte[] buffer = new byte[CHUNK];
    for (long length; (length = C.read(number, buffer, CHUNK)) != 0; ) {
      if (length > 0) {
        content.write(buffer, 0, (int) length);
      } else if (errno() != EINTR) {
        check(length);
      }
    }
    return content.toByteArray();
  }

  void writeAndSync(byte[] content) throws IOException {
    for (int done = 0; done < content.length; ) {
      byte[] chunk =
          Arrays.copyOfRange(content, done, done + Math.min(CHUNK, content.length - done));
      long length = C.write(number, chunk, chunk.length);
      if (length >= 0) {
        done += (int) length;
      } else if (errno() != EINTR) {
        check(length);
      }
    }
    check(C.fsync(number));
  }

  @Override
  public void close() {
    C.close(number);
  }
}
