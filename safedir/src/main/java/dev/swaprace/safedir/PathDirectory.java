package dev.swaprace.safedir;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.stream.Collectors.toList;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Work in a directory by path, with the JDK alone. It refuses the links that it sees, which does
 * not stop a race.
 */
final class PathDirectory implements Directory {
  private final Path path;
  private final Set<SafeDir.Option> options;
  private final boolean posix;
  private volatile boolean closed;

  PathDirectory(Path path, Set<SafeDir.Option> options) throws IOException {
    this.path = path.toAbsolutePath();
    this.options = options;
    posix = path.getFileSystem().supportedFileAttributeViews().contains("posix");
    if (!attributes(path).isDirectory()) {
      throw new NotDirectoryException(path.toString());
    }
  }

  private static BasicFileAttributes attributes(Path file) throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
  }

  private Path open() throws IOException {
    if (closed) {
      throw Directory.closed(path);
    }
    return path;
  }

  /** Another system has other separators, and drive letters. */
  private Path entry(String raw) throws IOException {
    String name = RawNames.text(raw);
    Path entry = open().resolve(name);
    if (!path.equals(entry.getParent()) || !name.equals(String.valueOf(entry.getFileName()))) {
      throw RawNames.notBare(name);
    }
    return entry;
  }

  private FileAttribute<?>[] mode(String permissions) {
    return posix
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }

  @Override
  public Path asPath() {
    return path;
  }

  @Override
  public Directory child(String name) throws IOException {
    return new PathDirectory(entry(name), options);
  }

  @Override
  public Directory below(Path other) throws IOException {
    Path top = open().toRealPath();
    Path real = other.toRealPath();
    if (!real.startsWith(top)) {
      throw new AccessDeniedException(other.toString(), null, "Leads out of " + path);
    }
    if (!options.contains(SafeDir.Option.FOLLOW_LINKS_BENEATH)
        && !top.resolve(path.normalize().relativize(other.normalize())).equals(real)) {
      throw new FileSystemException(other.toString(), null, "Is a symbolic link");
    }
    return new PathDirectory(real, options);
  }

  @Override
  public void mkdir(String name) throws IOException {
    Files.createDirectory(entry(name), mode("rwx------"));
  }

  @Override
  public List<String> names() throws IOException {
    try (Stream<Path> entries = Files.list(open())) {
      return entries.map(entry -> String.valueOf(entry.getFileName())).collect(toList());
    } catch (UncheckedIOException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  @Override
  public byte[] read(String name) throws IOException {
    Path file = entry(name);
    BasicFileAttributes attributes = attributes(file);
    if (!attributes.isRegularFile()) {
      throw new FileSystemException(
          file.toString(),
          null,
          attributes.isSymbolicLink() ? "Is a symbolic link" : "Not a regular file");
    }
    return Files.readAllBytes(file);
  }

  @Override
  public void create(String name, byte[] content) throws IOException {
    make(entry(name), out -> out.write(content), null, false);
  }

  @Override
  public void write(String name, byte[] content) throws IOException {
    make(entry(RawNames.temporary()), out -> out.write(content), entry(name), false);
  }

  @Override
  public void replace(String name, SafeDir.Content content) throws IOException {
    make(entry(RawNames.temporary()), content, entry(name), posix);
  }

  /** Make a new file, and perhaps move it over another, or leave none. */
  private void make(Path file, SafeDir.Content content, @Nullable Path over, boolean keepsMode)
      throws IOException {
    boolean done = false;
    FileChannel channel = FileChannel.open(file, EnumSet.of(WRITE, CREATE_NEW), mode("rw-------"));
    try {
      try (OutputStream out = new BufferedOutputStream(Channels.newOutputStream(channel))) {
        content.writeTo(out);
      }
      if (!options.contains(SafeDir.Option.NO_SYNC)) {
        try (FileChannel again = FileChannel.open(file, WRITE, NOFOLLOW_LINKS)) {
          again.force(true);
        }
      }
      if (over != null) {
        if (keepsMode && Files.isRegularFile(over, NOFOLLOW_LINKS)) {
          Files.setPosixFilePermissions(file, Files.getPosixFilePermissions(over, NOFOLLOW_LINKS));
        }
        Files.move(file, over, ATOMIC_MOVE);
      }
      done = true;
    } finally {
      if (!done) {
        Files.deleteIfExists(file);
      }
    }
  }

  @Override
  public void rename(String name, Directory to, String newName) throws IOException {
    Files.move(entry(name), ((PathDirectory) to).entry(newName), ATOMIC_MOVE);
  }

  @Override
  public void remove(String name) throws IOException {
    Files.delete(entry(name));
  }

  @Override
  public void removeTree(String name) throws IOException {
    Files.walkFileTree(
        entry(name),
        new SimpleFileVisitor<Path>() {
          @Override
          public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
              throws IOException {
            // Windows shows a junction as a directory that is also something other.
            if (attributes.isOther()) {
              Files.delete(directory);
              return FileVisitResult.SKIP_SUBTREE;
            }
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes)
              throws IOException {
            Files.delete(file);
            return FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException e)
              throws IOException {
            if (e != null) {
              throw e;
            }
            Files.delete(directory);
            return FileVisitResult.CONTINUE;
          }
        });
  }

  @Override
  public void close() {
    closed = true;
  }

  @Override
  public String toString() {
    return path + ", by path: it does not stop races";
  }
}
