package dev.swaprace.safedir;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Pin a directory, and work in it by descriptor. No operation follows a link out of it or waits on
 * a FIFO, so whoever can change the tree cannot send one anywhere else. An instance is safe for
 * several threads, which do not wait for each other. It needs Linux.
 *
 * <pre>{@code
 * try (SafeDir cache = SafeDir.open(path)) {
 *   Path root = cache.asPath();
 *   Files.createDirectories(root.resolve("a/b"));
 *   Files.write(root.resolve("a/b/data"), bytes);
 * }
 * }</pre>
 *
 * <p>The methods that take a string take one bare name, and follow no link at all. They make files
 * with mode 0600, and directories with 0700.
 */
public final class SafeDir implements Closeable {
  /** Change how a SafeDir and its children work. */
  public enum Option {
    /** In a {@link Path}, follow a link for as long as it stays beneath the pinned directory. */
    FOLLOW_LINKS_BENEATH,
    /** Do not wait for the disk in {@code create}, {@code write} and {@code replace}. */
    NO_SYNC
  }

  /** Write a file's content. */
  @FunctionalInterface
  public interface Content {
    /** Write all of it. The stream is buffered, and need not be closed. */
    void writeTo(OutputStream out) throws IOException;
  }

  private final Directory directory;

  private SafeDir(Directory directory) {
    this.directory = directory;
  }

  /** Say whether {@link #open} and {@link #asPath} work on this system. It never throws. */
  public static boolean isSupported() {
    return Platform.isWhole();
  }

  /**
   * Pin a directory. Its last component must not be a link; those above it are the caller's to
   * trust, unless the path is one of {@link #asPath}.
   *
   * @throws UnsupportedOperationException where it is not {@linkplain #isSupported supported}
   */
  public static SafeDir open(Path path) throws IOException {
    return open(path, new Option[0]);
  }

  /** Pin a directory as {@link #open(Path)} does, with options. */
  public static SafeDir open(Path path, Option... options) throws IOException {
    return new SafeDir(PinnedDirectory.open(path, setOf(options)));
  }

  /**
   * Work by path, on any system. <b>This does not stop races</b>, and its {@link #asPath} is the
   * ordinary path, which nothing confines. It is for a portable program to fall back on where
   * {@link #isSupported} is false.
   */
  public static SafeDir openUnprotected(Path path, Option... options) throws IOException {
    return new SafeDir(new PathDirectory(path, setOf(options)));
  }

  private static Set<Option> setOf(Option... options) {
    Set<Option> set = EnumSet.noneOf(Option.class);
    Collections.addAll(set, options);
    return set;
  }

  /** Say whether this works by descriptor, which one from {@link #openUnprotected} does not. */
  public boolean stopsRaces() {
    return !(directory instanceof PathDirectory);
  }

  /**
   * Give this directory as a path for {@link java.nio.file.Files} and for any library, in a file
   * system that is confined to it. A path that leads out of it throws {@link
   * java.nio.file.AccessDeniedException}. One that would follow a link, or open a FIFO or a device,
   * throws {@link java.nio.file.FileSystemException}. {@link Path#toFile} is refused, and so is a
   * copy or move to an ordinary path: pin that side too. The file system closes with this SafeDir,
   * but channels that are open stay so.
   */
  public Path asPath() {
    return directory.asPath();
  }

  /** Pin a subdirectory. It stays usable after this one is closed. */
  public SafeDir child(String name) throws IOException {
    return new SafeDir(directory.child(RawNames.bare(name)));
  }

  /** Make a subdirectory, or throw {@link java.nio.file.FileAlreadyExistsException}. */
  public void mkdir(String name) throws IOException {
    directory.mkdir(RawNames.bare(name));
  }

  /**
   * List the names, sorted. Bytes that are not UTF-8 show as U+FFFD; {@link #removeTree(String)} on
   * the parent still removes them.
   */
  public List<String> list() throws IOException {
    return Collections.unmodifiableList(directory.names().stream().sorted().collect(toList()));
  }

  /** Read a regular file, and refuse anything else. */
  public byte[] read(String name) throws IOException {
    return directory.read(RawNames.bare(name));
  }

  /**
   * Make a new file, or throw {@link java.nio.file.FileAlreadyExistsException}, even for a dangling
   * link.
   */
  public void create(String name, byte[] content) throws IOException {
    directory.create(RawNames.bare(name), content);
  }

  /**
   * Put a whole new file in the place of whatever file or link has this name. On failure the old
   * one stays.
   */
  public void write(String name, byte[] content) throws IOException {
    directory.write(RawNames.bare(name), content);
  }

  /**
   * Do as {@link #write} does, but from a stream, and keep the permissions of a file that was
   * there. The new file is the caller's own, and has no set-id bit.
   */
  public void replace(String name, Content content) throws IOException {
    directory.replace(RawNames.bare(name), content);
  }

  /**
   * {@linkplain #replace(String, Content) Replace} a file at any depth, by a relative path or one
   * of {@link #asPath}.
   */
  public void replace(Path path, Content content) throws IOException {
    String name = RawNames.last(path);
    try (Directory parent = parentOf(path)) {
      parent.replace(name, content);
    }
  }

  /**
   * Give an entry a new name in this or another pinned directory, in place of any file of that
   * name. {@link java.nio.file.Files#move} on {@link #asPath} renames without replacing.
   */
  public void rename(String name, SafeDir to, String newName) throws IOException {
    if (to.stopsRaces() != stopsRaces()) {
      throw new IllegalArgumentException(
          "One of the two is unprotected. Open both in the same way.");
    }
    directory.rename(RawNames.bare(name), to.directory, RawNames.bare(newName));
  }

  /** Remove a file, a link or an empty directory. */
  public void remove(String name) throws IOException {
    directory.remove(RawNames.bare(name));
  }

  /**
   * Remove an entry and all below it, to any depth, with a few dozen descriptors at most. A link is
   * removed, not followed.
   */
  public void removeTree(String name) throws IOException {
    directory.removeTree(RawNames.bare(name));
  }

  /**
   * {@linkplain #removeTree(String) Remove a tree} at any depth, by a relative path or one of
   * {@link #asPath}.
   */
  public void removeTree(Path path) throws IOException {
    String name = RawNames.last(path);
    try (Directory parent = parentOf(path)) {
      parent.removeTree(name);
    }
  }

  private Directory parentOf(Path path) throws IOException {
    return directory.below(requireNonNull(asPath().resolve(path).getParent()));
  }

  @Override
  public void close() {
    directory.close();
  }

  @Override
  public String toString() {
    return "SafeDir(" + directory + ")";
  }
}
