package dev.swaprace.safedir;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.List;

/**
 * Do the work of a {@link SafeDir}, by descriptor or by path. Names are bare and {@linkplain
 * RawNames raw}.
 */
interface Directory extends Closeable {
  Path asPath();

  Directory child(String name) throws IOException;

  /** Open a directory at any depth below this one, by a path of {@link #asPath}. */
  Directory below(Path path) throws IOException;

  void mkdir(String name) throws IOException;

  List<String> names() throws IOException;

  byte[] read(String name) throws IOException;

  void create(String name, byte[] content) throws IOException;

  void write(String name, byte[] content) throws IOException;

  void replace(String name, SafeDir.Content content) throws IOException;

  /** Take another directory of the same class. */
  void rename(String name, Directory to, String newName) throws IOException;

  void remove(String name) throws IOException;

  void removeTree(String name) throws IOException;

  @Override
  void close();

  static FileSystemException closed(Object path) {
    return new FileSystemException(path.toString(), null, "This SafeDir is closed");
  }
}
