package dev.swaprace.safedir;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.LinkOption;
import java.nio.file.NotLinkException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/** Serve {@link Files} for every view. With one provider, a move between two views is a rename. */
final class ViewProvider extends FileSystemProvider {
  static final ViewProvider INSTANCE = new ViewProvider();
  static final String SCHEME = "safedir";

  private static final String NO_URI = "A URI does not lead to a view. Use SafeDir.asPath().";

  private ViewProvider() {}

  private static Place place(Path path) {
    return ViewPath.of(path).place();
  }

  @Override
  public String getScheme() {
    return SCHEME;
  }

  @Override
  public FileSystem newFileSystem(URI uri, Map<String, ?> settings) {
    throw new UnsupportedOperationException(NO_URI);
  }

  @Override
  public FileSystem getFileSystem(URI uri) {
    throw new FileSystemNotFoundException(NO_URI);
  }

  @Override
  public Path getPath(URI uri) {
    throw new FileSystemNotFoundException(NO_URI);
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return newFileChannel(path, options, attributes);
  }

  @Override
  public OutputStream newOutputStream(Path path, OpenOption... options) throws IOException {
    if (Arrays.asList(options).contains(CREATE_NEW) && Crossing.isUnderWay()) {
      return Crossing.createFile(place(path));
    }
    OutputStream fresh = NewFileStream.tryCreate(place(path), options);
    return fresh != null ? fresh : super.newOutputStream(path, options);
  }

  @Override
  public FileChannel newFileChannel(
      Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return Opener.channel(place(path), options, attributes);
  }

  @Override
  public AsynchronousFileChannel newAsynchronousFileChannel(
      Path path,
      Set<? extends OpenOption> options,
      @Nullable ExecutorService executor,
      FileAttribute<?>... attributes)
      throws IOException {
    return Opener.asynchronous(place(path), options, executor, attributes);
  }

  @Override
  public DirectoryStream<Path> newDirectoryStream(
      Path path, DirectoryStream.Filter<? super Path> filter) throws IOException {
    return ViewStream.open(place(path), true, ViewPath.of(path), filter);
  }

  @Override
  public void createDirectory(Path path, FileAttribute<?>... attributes) throws IOException {
    Place place = place(path);
    if (Crossing.isUnderWay()) {
      Crossing.createDirectory(place);
      return;
    }
    int mode = Modes.initial(place.path, 0777, attributes);
    try (Entry entry = place.entry()) {
      entry.makeDirectory(mode);
    } catch (Errno e) {
      throw place.failure(e);
    }
  }

  @Override
  public void createSymbolicLink(Path link, Path target, FileAttribute<?>... attributes)
      throws IOException {
    Place place = place(link);
    if (attributes.length > 0) {
      throw new UnsupportedOperationException("A symbolic link takes no initial attributes");
    }
    try (Entry entry = place.entry()) {
      entry.makeLink(place.path.getFileSystem().adopt(target).raw());
    } catch (Errno e) {
      throw place.failure(e);
    }
  }

  @Override
  public void createLink(Path link, Path existing) throws IOException {
    try (Entry from = place(existing).entry()) {
      from.status();
      try (Entry to = place(link).entry()) {
        from.linkAs(to);
      }
    } catch (Errno e) {
      throw e.inView(link, existing);
    }
  }

  @Override
  public Path readSymbolicLink(Path link) throws IOException {
    Place place = place(link);
    try (Entry entry = place.entry()) {
      return place.path.getFileSystem().ofRaw(entry.readLink());
    } catch (Errno e) {
      throw e.number == Errno.EINVAL ? new NotLinkException(link.toString()) : place.failure(e);
    }
  }

  @Override
  public void delete(Path path) throws IOException {
    Place place = place(path);
    try (Entry entry = place.entry()) {
      entry.remove();
    } catch (Errno e) {
      throw place.failureToRemove(e);
    }
  }

  @Override
  public boolean deleteIfExists(Path path) throws IOException {
    if (Crossing.isUnderWay()) {
      Crossing.replaceLater(path);
      return false;
    }
    return super.deleteIfExists(path);
  }

  @Override
  public void copy(Path source, Path target, CopyOption... options) throws IOException {
    new Transfer(place(source), place(target), options).copy();
  }

  @Override
  public void move(Path source, Path target, CopyOption... options) throws IOException {
    new Transfer(place(source), place(target), options).move();
  }

  @Override
  public boolean isSameFile(Path one, Path other) throws IOException {
    return one.equals(other)
        || (requireNonNull(other) instanceof ViewPath
            && place(one)
                .with(true, Descriptor::status)
                .isSameFile(place(other).with(true, Descriptor::status)));
  }

  @Override
  public boolean isHidden(Path path) {
    Path name = ViewPath.of(path).toAbsolutePath().getFileName();
    return name != null && name.toString().startsWith(".");
  }

  @Override
  public FileStore getFileStore(Path path) throws IOException {
    return new ViewStore(place(path));
  }

  @Override
  public void checkAccess(Path path, AccessMode... modes) throws IOException {
    // A copy from another file system asks this if it is not to replace its target.
    Crossing.replaceNothing();
    place(path)
        .inspect(
            true,
            file -> {
              if (modes.length > 0) {
                FileSystems.getDefault().provider().checkAccess(file.handle(), modes);
              }
              return file;
            });
  }

  @Override
  public <V extends FileAttributeView> @Nullable V getFileAttributeView(
      Path path, Class<V> type, LinkOption... options) {
    return Attributes.view(place(path), type, options);
  }

  @Override
  public <A extends BasicFileAttributes> A readAttributes(
      Path path, Class<A> type, LinkOption... options) throws IOException {
    A attributes = Attributes.read(place(path), type, options);
    Crossing.refuseToLeave(path, options);
    return attributes;
  }

  @Override
  public Map<String, Object> readAttributes(Path path, String names, LinkOption... options)
      throws IOException {
    return Attributes.read(place(path), names, options);
  }

  @Override
  public void setAttribute(Path path, String name, Object value, LinkOption... options)
      throws IOException {
    Attributes.set(place(path), name, value, options);
  }
}
