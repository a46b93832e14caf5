package dev.swaprace.safedir;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * Pin a directory, and work in it by descriptor and bare name. No operation follows a link or waits
 * on a FIFO, so whoever can change the tree cannot send one anywhere else. Files are made with mode
 * 0600, and directories with 0700. An instance is safe for several threads. It needs Linux.
 *
 * <pre>{@code
 * try (SafeDir cache = SafeDir.open(path); SafeDir entry = cache.child("a")) {
 *   entry.write("data", bytes);
 * }
 * }</pre>
 */
public final class SafeDir implements Closeable {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int REMOVE_DIRECTORY = 0x200;
  private static final int EISDIR = 21;

  private final Descriptor directory;
  private boolean closed;

  private SafeDir(Descriptor directory) {
    this.directory = directory;
  }

  /**
   * Pin a directory. Its last component must not be a link; those above it are the caller's to
   * trust.
   */
  public static SafeDir open(Path path) throws IOException {
    return new SafeDir(
        Descriptor.WORKING_DIRECTORY.open(
            (path.toAbsolutePath() + "\0").getBytes(UTF_8), Descriptor.DIRECTORY));
  }

  /** Pin a subdirectory. It stays usable after this one is closed. */
  public synchronized SafeDir child(String name) throws IOException {
    return new SafeDir(pinned().open(bare(name), Descriptor.DIRECTORY));
  }

  /** Make a subdirectory, or throw {@link java.nio.file.FileAlreadyExistsException}. */
  public synchronized void mkdir(String name) throws IOException {
    byte[] bare = bare(name);
    directory.check(Descriptor.C.mkdirat(pinned().number, bare, 0700), bare);
  }

  /**
   * List the names, sorted. Bytes that are not UTF-8 show as U+FFFD; {@link #removeTree} on the
   * parent still removes them.
   */
  public synchronized List<String> list() throws IOException {
    return pinned().names().stream()
        .map(name -> new String(name, 0, name.length - 1, UTF_8))
        .sorted()
        .toList();
  }

  /** Read a regular file, and refuse anything else. */
  public synchronized byte[] read(String name) throws IOException {
    try (Descriptor file = pinned().open(bare(name), Descriptor.EXISTING_FILE)) {
      return file.readRegularFile();
    }
  }

  /**
   * Make a new file, or throw {@link java.nio.file.FileAlreadyExistsException}, even for a dangling
   * link.
   */
  public synchronized void create(String name, byte[] content) throws IOException {
    byte[] bare = bare(name);
    Descriptor file = pinned().open(bare, Descriptor.NEW_FILE);
    try (file) {
      file.writeAndSync(content);
    } catch (IOException e) {
      Descriptor.C.unlinkat(directory.number, bare, 0);
      throw e;
    }
  }

  /**
   * Put a whole new file in the place of whatever file or link has this name. On failure the old
   * one stays.
   */
  public synchronized void write(String name, byte[] content) throws IOException {
    byte[] bare = bare(name);
    String temporary = "." + Long.toUnsignedString(RANDOM.nextLong(), 36) + ".tmp";
    create(temporary, content);
    try {
      directory.check(
          Descriptor.C.renameat(directory.number, bare(temporary), directory.number, bare), bare);
    } catch (IOException e) {
      Descriptor.C.unlinkat(directory.number, bare(temporary), 0);
      throw e;
    }
  }

  /**
   * Give an entry a new name in this or another pinned directory, in place of any file of that
   * name.
   */
  public void rename(String name, SafeDir to, String newName) throws IOException {
    byte[] from = bare(name);
    byte[] onto = bare(newName);
    // A descriptor of our own spares holding two locks at once.
    try (Descriptor destination = to.reopen()) {
      synchronized (this) {
        directory.check(
            Descriptor.C.renameat(pinned().number, from, destination.number, onto), from);
      }
    }
  }

  /** Remove a file, a link or an empty directory. */
  public synchronized void remove(String name) throws IOException {
    byte[] bare = bare(name);
    if (!unlink(pinned(), bare)) {
      rmdir(directory, bare);
    }
  }

  /**
   * Remove an entry and all below it. A link is removed, not followed. It holds one descriptor for
   * each level.
   */
  public synchronized void removeTree(String name) throws IOException {
    byte[] bare = bare(name);
    if (unlink(pinned(), bare)) {
      return;
    }
    Deque<Level> levels = new ArrayDeque<>();
    try {
      descend(levels, directory, bare);
      while (!levels.isEmpty()) {
        Level level = levels.element();
        byte[] next = level.remaining.poll();
        if (next == null) {
          levels.pop().directory.close();
          rmdir(levels.isEmpty() ? directory : levels.element().directory, level.name);
        } else if (!unlink(level.directory, next)) {
          descend(levels, level.directory, next);
        }
      }
    } finally {
      levels.forEach(level -> level.directory.close());
    }
  }

  private static final class Level {
    final Descriptor directory;
    final byte[] name;
    final Deque<byte[]> remaining = new ArrayDeque<>();

    Level(Descriptor directory, byte[] name) {
      this.directory = directory;
      this.name = name;
    }
  }

  private static void descend(Deque<Level> levels, Descriptor parent, byte[] name)
      throws IOException {
    Level level = new Level(parent.open(name, Descriptor.DIRECTORY), name);
    levels.push(level);
    level.remaining.addAll(level.directory.names());
  }

  /** Return false if the entry is a directory. */
  private static boolean unlink(Descriptor parent, byte[] name) throws IOException {
    int result = Descriptor.C.unlinkat(parent.number, name, 0);
    if (result < 0 && Descriptor.errno() == EISDIR) {
      return false;
    }
    parent.check(result, name);
    return true;
  }

  private static void rmdir(Descriptor parent, byte[] name) throws IOException {
    parent.check(Descriptor.C.unlinkat(parent.number, name, REMOVE_DIRECTORY), name);
  }

  private synchronized Descriptor reopen() throws IOException {
    return pinned().reopen();
  }

  private Descriptor pinned() throws IOException {
    if (closed) {
      throw new FileSystemException(directory.path, null, "This SafeDir is closed");
    }
    return directory;
  }

  private static byte[] bare(String name) {
    if (name.isEmpty()
        || name.equals(".")
        || name.equals("..")
        || name.indexOf('/') >= 0
        || name.indexOf('\0') >= 0
        || !UTF_8.newEncoder().canEncode(name)) {
      throw new InvalidPathException(name, "Not a bare name; go down one child(...) at a time");
    }
    return (name + "\0").getBytes(UTF_8);
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      directory.close();
    }
  }

  @Override
  public String toString() {
    return "SafeDir(" + directory.path + ")";
  }
}
