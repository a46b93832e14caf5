package dev.swaprace.safedir;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.ClosedDirectoryStreamException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.LinkOption;
import java.nio.file.NotDirectoryException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.SecureDirectoryStream;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * List a directory of the view, and work beneath it. A walk keeps one stream open at each level, so
 * only so many hold a descriptor. A further one reads all its names at once, and when it needs its
 * directory again, it finds it by path and checks that it is the same.
 */
final class ViewStream implements SecureDirectoryStream<Path> {
  static final int MOST_HELD = 64;

  private final ViewPath path;
  private final Filter<? super Path> filter;
  private final Resolver resolver;
  private final Deque<String> names;
  private final @Nullable Pin pin;
  private final AtomicBoolean open = new AtomicBoolean(true);
  private final AtomicBoolean iterated = new AtomicBoolean();

  private ViewStream(Descriptor directory, ViewPath path, Filter<? super Path> filter)
      throws Errno {
    this.path = path;
    this.filter = filter;
    ViewFileSystem system = path.getFileSystem();
    Resolver.Top top;
    if (system.streamPermits.tryAcquire()) {
      Pin held = new Pin(directory.share());
      pin = held;
      names = new ArrayDeque<>();
      top = () -> held.borrow(ClosedDirectoryStreamException::new);
    } else {
      Status status = directory.status();
      pin = null;
      names = Listing.readRest(directory);
      top = () -> findAgain(status);
    }
    resolver = system.resolver.at(top, path.toAbsolutePath().raw());
  }

  /** Open one, whose entries are named as children of a path. */
  static ViewStream open(Place place, boolean follow, ViewPath named, Filter<? super Path> filter)
      throws IOException {
    requireNonNull(filter);
    try (Descriptor directory = place.open(Kernel.O_DIRECTORY, 0, follow)) {
      return new ViewStream(directory, named, filter);
    } catch (Errno e) {
      throw e.number == Errno.ENOTDIR
          ? new NotDirectoryException(place.path.toString())
          : place.failure(e);
    }
  }

  private Descriptor findAgain(Status known) throws Errno {
    try (Descriptor found = path.place().pin(true)) {
      if (!found.status().isSameFile(known)) {
        throw new Errno(Errno.ENOENT, "Its directory has been moved");
      }
      return found.share();
    }
  }

  private Place place(Path given) {
    if (!open.get()) {
      throw new ClosedDirectoryStreamException();
    }
    ViewPath name = path.getFileSystem().adopt(given);
    return name.isAbsolute() || Resolver.climbs(name.raw())
        ? path.resolve(name).place()
        : new Place(resolver, name);
  }

  @Override
  public Iterator<Path> iterator() {
    if (!open.get() || iterated.getAndSet(true)) {
      throw new IllegalStateException(
          open.get() ? "Iterator already obtained" : "Directory stream is closed");
    }
    return new Entries();
  }

  private final class Entries implements Iterator<Path> {
    private @Nullable Path next;
    private boolean more = true;

    @Override
    public synchronized boolean hasNext() {
      try {
        while (next == null && open.get() && (!names.isEmpty() || readMore())) {
          String name = names.poll();
          Path entry = name == null ? null : path.child(name);
          next = entry != null && filter.accept(entry) ? entry : null;
        }
        return next != null;
      } catch (IOException e) {
        throw new DirectoryIteratorException(e);
      }
    }

    private boolean readMore() throws IOException {
      if (pin == null || !more) {
        return false;
      }
      try (Descriptor directory = pin.borrow(ClosedDirectoryStreamException::new)) {
        more = Listing.readSome(directory, names);
      } catch (ClosedDirectoryStreamException byAnotherThread) {
        more = false;
      } catch (Errno e) {
        throw e.inView(path, null);
      }
      return more;
    }

    @Override
    public synchronized Path next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      Path entry = requireNonNull(next);
      next = null;
      return entry;
    }
  }

  @Override
  public SecureDirectoryStream<Path> newDirectoryStream(Path name, LinkOption... options)
      throws IOException {
    return open(place(name), Place.follows(options), path.resolve(name), any -> true);
  }

  @Override
  public SeekableByteChannel newByteChannel(
      Path name, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return Opener.channel(place(name), options, attributes);
  }

  @Override
  public void deleteFile(Path name) throws IOException {
    Place place = place(name);
    try (Entry entry = place.entry()) {
      if (!entry.unlink()) {
        throw new Errno(Errno.EISDIR);
      }
    } catch (Errno e) {
      throw place.failure(e);
    }
  }

  @Override
  public void deleteDirectory(Path name) throws IOException {
    Place place = place(name);
    try (Entry entry = place.entry()) {
      entry.removeDirectory();
    } catch (Errno e) {
      throw place.failureToRemove(e);
    }
  }

  @Override
  public void move(Path name, SecureDirectoryStream<Path> to, Path newName) throws IOException {
    if (!(requireNonNull(to) instanceof ViewStream)) {
      throw new ProviderMismatchException("The other stream is not a SafeDir's");
    }
    new Transfer(place(name), ((ViewStream) to).place(newName), ATOMIC_MOVE).move();
  }

  @Override
  public <V extends FileAttributeView> @Nullable V getFileAttributeView(Class<V> type) {
    return getFileAttributeView(path.getFileSystem().getPath("."), type);
  }

  @Override
  public <V extends FileAttributeView> @Nullable V getFileAttributeView(
      Path name, Class<V> type, LinkOption... options) {
    return Attributes.view(place(name), type, options);
  }

  @Override
  public void close() {
    if (open.getAndSet(false) && pin != null) {
      pin.close();
      path.getFileSystem().streamPermits.release();
    }
  }
}
