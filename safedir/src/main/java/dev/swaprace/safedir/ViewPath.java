package dev.swaprace.safedir;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOError;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.ProviderMismatchException;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.Iterator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Name a file of a view. An ordinary path of escaped names does the syntax, and is never opened.
 */
final class ViewPath implements Path {
  private final ViewFileSystem system;
  private final Path syntax;

  ViewPath(ViewFileSystem system, Path syntax) {
    this.system = system;
    this.syntax = syntax;
  }

  static ViewPath of(Path path) {
    if (!(requireNonNull(path) instanceof ViewPath)) {
      throw new ProviderMismatchException(path + " is not a path of SafeDir.asPath()");
    }
    return (ViewPath) path;
  }

  String raw() {
    return RawNames.unescaped(syntax.toString());
  }

  Place place() {
    return new Place(system.resolver, this);
  }

  ViewPath in(ViewFileSystem other) {
    return other.equals(system) ? this : new ViewPath(other, syntax);
  }

  ViewPath child(String rawName) {
    return with(syntax.resolve(RawNames.escaped(rawName)));
  }

  private ViewPath with(Path other) {
    return new ViewPath(system, other);
  }

  private @Nullable Path withAny(@Nullable Path other) {
    return other == null ? null : with(other);
  }

  @Override
  public ViewFileSystem getFileSystem() {
    return system;
  }

  @Override
  public boolean isAbsolute() {
    return syntax.isAbsolute();
  }

  @Override
  public @Nullable Path getRoot() {
    return withAny(syntax.getRoot());
  }

  @Override
  public @Nullable Path getFileName() {
    return withAny(syntax.getFileName());
  }

  @Override
  public @Nullable Path getParent() {
    return withAny(syntax.getParent());
  }

  @Override
  public int getNameCount() {
    return syntax.getNameCount();
  }

  @Override
  public Path getName(int index) {
    return with(syntax.getName(index));
  }

  @Override
  public Path subpath(int begin, int end) {
    return with(syntax.subpath(begin, end));
  }

  @Override
  public boolean startsWith(Path other) {
    return other.getFileSystem().equals(system) && syntax.startsWith(of(other).syntax);
  }

  @Override
  public boolean startsWith(String other) {
    return startsWith(system.getPath(other));
  }

  @Override
  public boolean endsWith(Path other) {
    return other.getFileSystem().equals(system) && syntax.endsWith(of(other).syntax);
  }

  @Override
  public boolean endsWith(String other) {
    return endsWith(system.getPath(other));
  }

  @Override
  public ViewPath normalize() {
    return with(syntax.normalize());
  }

  @Override
  public ViewPath resolve(Path other) {
    return with(syntax.resolve(system.adopt(other).syntax));
  }

  @Override
  public Path resolve(String other) {
    return child(RawNames.raw(other));
  }

  @Override
  public Path resolveSibling(Path other) {
    return with(syntax.resolveSibling(system.adopt(other).syntax));
  }

  @Override
  public Path resolveSibling(String other) {
    return resolveSibling(system.getPath(other));
  }

  @Override
  public Path relativize(Path other) {
    return with(syntax.relativize(system.adopt(other).syntax));
  }

  /** A file: URI would let its reader leave the view unnoticed. */
  @Override
  public URI toUri() {
    try {
      return new URI(ViewProvider.SCHEME, "", toAbsolutePath().toString(), null, null);
    } catch (URISyntaxException e) {
      throw new IOError(e);
    }
  }

  @Override
  public ViewPath toAbsolutePath() {
    return isAbsolute() ? this : system.top().resolve(this);
  }

  @Override
  public Path toRealPath(LinkOption... options) throws IOException {
    if (Place.follows(options)) {
      try {
        return system.ofRaw(system.resolver.real(raw())).normalize();
      } catch (Errno e) {
        throw place().failure(e);
      }
    }
    ViewPath real = system.getPath("/");
    for (Path name : toAbsolutePath()) {
      if (name.toString().equals("..") && !real.place().with(false, Descriptor::status).isLink()) {
        real = with(real.syntax.resolveSibling(""));
      } else if (!name.toString().equals(".")) {
        real = real.resolve(name);
      }
    }
    real.place().with(false, Descriptor::status);
    return real;
  }

  @Override
  public File toFile() {
    throw new UnsupportedOperationException(
        this
            + " has no java.io.File: that would be looked up by path, which a swapped link can"
            + " redirect. Use the methods of java.nio.file.Files.");
  }

  @Override
  public WatchKey register(
      WatchService watcher, WatchEvent.Kind<?>[] events, WatchEvent.Modifier... modifiers) {
    throw new ProviderMismatchException(
        "A SafeDir's view cannot be watched. Watch the ordinary path.");
  }

  @Override
  public WatchKey register(WatchService watcher, WatchEvent.Kind<?>... events) {
    return register(watcher, events, new WatchEvent.Modifier[0]);
  }

  @Override
  public Iterator<Path> iterator() {
    return IntStream.range(0, getNameCount()).mapToObj(this::getName).iterator();
  }

  @Override
  public int compareTo(Path other) {
    return raw().compareTo(((ViewPath) other).raw());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ViewPath
        && ((ViewPath) other).system.equals(system)
        && ((ViewPath) other).syntax.equals(syntax);
  }

  @Override
  public int hashCode() {
    return syntax.hashCode();
  }

  @Override
  public String toString() {
    return RawNames.text(raw());
  }
}
