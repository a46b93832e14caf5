package dev.swaprace.safedir;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Work in a directory through its descriptor. Its path is for messages only. */
final class PinnedDirectory implements Directory {
  private interface Work<T> {
    T on(Entry entry) throws IOException, Errno;
  }

  private interface Change {
    void to(Entry entry) throws IOException, Errno;
  }

  private interface Filler {
    void fill(Descriptor file) throws IOException, Errno;
  }

  private final Pin pin;
  private final String rawPath;
  private final Set<SafeDir.Option> options;
  private final AtomicReference<@Nullable ViewFileSystem> view = new AtomicReference<>();

  private PinnedDirectory(Descriptor directory, String rawPath, Set<SafeDir.Option> options) {
    pin = new Pin(directory);
    this.rawPath = rawPath;
    this.options = options;
  }

  static PinnedDirectory open(Path path, Set<SafeDir.Option> options) throws IOException {
    Platform.requireCalls();
    try {
      if (path instanceof ViewPath) {
        return open(ViewPath.of(path), false, options);
      }
      String raw = RawNames.raw(path.toAbsolutePath().toString());
      return new PinnedDirectory(
          Descriptor.openAt(Kernel.AT_FDCWD, raw, Kernel.O_DIRECTORY | Kernel.O_NOFOLLOW, 0),
          raw,
          options);
    } catch (Errno e) {
      throw e.inSafeDir(path.toAbsolutePath().toString());
    }
  }

  private static PinnedDirectory open(ViewPath path, boolean follow, Set<SafeDir.Option> options)
      throws Errno {
    return new PinnedDirectory(
        path.place().open(Kernel.O_DIRECTORY, 0, follow), path.toAbsolutePath().raw(), options);
  }

  @Override
  public Path asPath() {
    if (view.get() == null) {
      view.compareAndSet(
          null,
          new ViewFileSystem(pin, rawPath, options.contains(SafeDir.Option.FOLLOW_LINKS_BENEATH)));
    }
    return requireNonNull(view.get()).top();
  }

  private Descriptor borrow() throws FileSystemException {
    return pin.borrow(() -> Directory.closed(this));
  }

  private <T> T with(String name, Work<T> work) throws IOException {
    try (Entry entry = new Entry(borrow(), name)) {
      return work.on(entry);
    } catch (Errno e) {
      throw e.inSafeDir(name.equals(".") ? toString() : this + "/" + RawNames.text(name));
    }
  }

  private void change(String name, Change change) throws IOException {
    with(
        name,
        entry -> {
          change.to(entry);
          return entry;
        });
  }

  @Override
  public Directory child(String name) throws IOException {
    return with(
        name,
        entry ->
            new PinnedDirectory(
                entry.open(Kernel.O_DIRECTORY, 0), rawPath + "/" + entry.name, options));
  }

  @Override
  public Directory below(Path path) throws IOException {
    borrow().close();
    try {
      return open(ViewPath.of(path), true, options);
    } catch (Errno e) {
      throw e.inSafeDir(path.toString());
    }
  }

  @Override
  public void mkdir(String name) throws IOException {
    change(name, entry -> entry.makeDirectory(0700));
  }

  @Override
  public List<String> names() throws IOException {
    return with(
        ".",
        entry -> {
          try (Descriptor own = entry.open(Kernel.O_DIRECTORY, 0)) {
            return Listing.readRest(own).stream().map(RawNames::text).collect(toList());
          }
        });
  }

  @Override
  public byte[] read(String name) throws IOException {
    return with(
        name,
        entry -> {
          try (Descriptor file = entry.open(Kernel.O_NONBLOCK | Kernel.O_NOCTTY, 0)) {
            if (!file.status().isRegular()) {
              throw Errno.notRegular();
            }
            ByteArrayOutputStream content = new ByteArrayOutputStream();
            file.readInto((bytes, length) -> content.write(bytes, 0, length));
            return content.toByteArray();
          }
        });
  }

  @Override
  public void create(String name, byte[] content) throws IOException {
    change(name, entry -> make(entry, file -> file.write(content, content.length), made -> {}));
  }

  /** Make a new file and finish with it, or leave none. */
  private void make(Entry entry, Filler filler, Change finish) throws IOException, Errno {
    boolean done = false;
    Descriptor file = entry.open(Kernel.NEW_FILE, 0600);
    try {
      filler.fill(file);
      if (!options.contains(SafeDir.Option.NO_SYNC)) {
        file.sync();
      }
      finish.to(entry);
      done = true;
    } finally {
      file.close();
      if (!done) {
        entry.discard();
      }
    }
  }

  private void makeOver(Entry old, Filler filler) throws IOException, Errno {
    try (Entry temporary = new Entry(old.directory.share(), RawNames.temporary())) {
      make(temporary, filler, made -> made.renameOver(old));
    }
  }

  @Override
  public void write(String name, byte[] content) throws IOException {
    change(name, entry -> makeOver(entry, file -> file.write(content, content.length)));
  }

  @Override
  public void replace(String name, SafeDir.Content content) throws IOException {
    Platform.requireProc();
    change(
        name,
        entry ->
            makeOver(
                entry,
                file -> {
                  try (OutputStream out =
                      new BufferedOutputStream(Files.newOutputStream(file.handle(), WRITE))) {
                    content.writeTo(out);
                  }
                  Status old = entry.statusIfAny();
                  if (old != null && old.isRegular()) {
                    // The new file is the caller's, so a set-id bit would mean something else.
                    file.setMode(old.mode() & 0777);
                  }
                }));
  }

  @Override
  public void rename(String name, Directory to, String newName) throws IOException {
    try (Entry onto = new Entry(((PinnedDirectory) to).borrow(), newName)) {
      change(name, entry -> entry.renameOver(onto));
    }
  }

  @Override
  public void remove(String name) throws IOException {
    change(name, Entry::remove);
  }

  @Override
  public void removeTree(String name) throws IOException {
    change(name, entry -> TreeRemover.remove(entry, toString()));
  }

  @Override
  public void close() {
    pin.close();
  }

  @Override
  public String toString() {
    return RawNames.text(rawPath);
  }
}
