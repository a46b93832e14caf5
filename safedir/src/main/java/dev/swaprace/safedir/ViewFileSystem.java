package dev.swaprace.safedir;

import java.io.IOException;
import java.nio.file.ClosedFileSystemException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.Paths;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.Semaphore;

/**
 * Show one pinned directory as a file system. Its paths read as the real ones do, so that messages
 * and links stay true. The pinned directory is also its working directory.
 */
final class ViewFileSystem extends FileSystem {
  /** Set this to false to go one name at a time, as on a kernel before 5.6. */
  static final String OPENAT2_PROPERTY = "swaprace.safedir.openat2";

  final Resolver resolver;
  final Semaphore streamPermits = new Semaphore(ViewStream.MOST_HELD);

  /** The latest array with which attributes were read for anything but a {@link Crossing}. */
  volatile LinkOption[] optionsOfNoCopy = {};

  private final Pin pin;
  private final ViewPath top;

  ViewFileSystem(Pin pin, String rawPath, boolean followsLinks) {
    Platform.requireProc();
    this.pin = pin;
    top = ofRaw(rawPath).normalize();
    resolver =
        new Resolver(
            () -> pin.borrow(ClosedFileSystemException::new),
            top.raw(),
            followsLinks,
            !"false".equals(System.getProperty(OPENAT2_PROPERTY)) && Kernel.hasOpenat2());
  }

  ViewPath top() {
    return top;
  }

  ViewPath ofRaw(String raw) {
    return new ViewPath(this, Paths.get(RawNames.escaped(raw)));
  }

  /** Read a path of any file system as one of this. */
  ViewPath adopt(Path path) {
    return path instanceof ViewPath ? ((ViewPath) path).in(this) : getPath(path.toString());
  }

  @Override
  public ViewPath getPath(String first, String... more) {
    StringBuilder text = new StringBuilder(first);
    for (String name : more) {
      text.append(text.length() == 0 || name.isEmpty() ? "" : "/").append(name);
    }
    return ofRaw(RawNames.raw(text.toString()));
  }

  @Override
  public FileSystemProvider provider() {
    return ViewProvider.INSTANCE;
  }

  @Override
  public void close() {
    pin.close();
  }

  @Override
  public boolean isOpen() {
    return pin.isOpen();
  }

  @Override
  public boolean isReadOnly() {
    return false;
  }

  @Override
  public String getSeparator() {
    return "/";
  }

  @Override
  public Iterable<Path> getRootDirectories() {
    return Collections.singletonList(top);
  }

  @Override
  public Iterable<FileStore> getFileStores() {
    try {
      return Collections.singletonList(new ViewStore(top.place()));
    } catch (IOException unreadable) {
      return Collections.emptyList();
    }
  }

  @Override
  public Set<String> supportedFileAttributeViews() {
    return FileSystems.getDefault().supportedFileAttributeViews();
  }

  @Override
  public PathMatcher getPathMatcher(String syntaxAndPattern) {
    return FileSystems.getDefault().getPathMatcher(syntaxAndPattern);
  }

  @Override
  public UserPrincipalLookupService getUserPrincipalLookupService() {
    return FileSystems.getDefault().getUserPrincipalLookupService();
  }

  @Override
  public WatchService newWatchService() {
    throw new UnsupportedOperationException(
        "A SafeDir's view cannot be watched. Watch the ordinary path, and resolve each event's name"
            + " in the view.");
  }
}
