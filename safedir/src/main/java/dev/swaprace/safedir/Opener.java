package dev.swaprace.safedir;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.FileChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Open a file of the view as one of the JDK's own channels. It gets hold of the file, checks its
 * type, and only then lets the JDK open that very file.
 */
final class Opener<T> {
  /** How often a name may vanish between the try to make it and the try to open it. */
  private static final int TRIES = 100;

  private static final int STICKY_AND_SHARED = 01002;

  private interface Jdk<T> {
    T open(Path handle, Set<OpenOption> options) throws IOException;
  }

  private final Place place;
  private final Jdk<T> jdk;
  private final Set<OpenOption> options;
  private final boolean follow;

  private Opener(Place place, Set<? extends OpenOption> given, Jdk<T> jdk) {
    this.place = place;
    this.jdk = jdk;
    options = new HashSet<>(given);
    for (OpenOption option : options) {
      if (!(option instanceof StandardOpenOption
          || option == NOFOLLOW_LINKS
          || option.toString().equals("DIRECT"))) {
        throw new UnsupportedOperationException(option + " not supported");
      }
    }
    if (options.contains(APPEND)
        && (options.contains(READ) || options.contains(TRUNCATE_EXISTING))) {
      throw new IllegalArgumentException("APPEND goes with neither READ nor TRUNCATE_EXISTING");
    }
    boolean noFollow = options.remove(NOFOLLOW_LINKS) || options.contains(DELETE_ON_CLOSE);
    // The JDK drops both when it sees CREATE_NEW, even if it then only reads.
    follow = !noFollow || options.contains(CREATE_NEW);
  }

  static FileChannel channel(
      Place place, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
      throws IOException {
    return new Opener<FileChannel>(place, options, FileChannel::open).open(attributes);
  }

  static AsynchronousFileChannel asynchronous(
      Place place,
      Set<? extends OpenOption> options,
      @Nullable ExecutorService executor,
      FileAttribute<?>... attributes)
      throws IOException {
    if (options.contains(APPEND)) {
      throw new UnsupportedOperationException("APPEND not allowed");
    }
    return new Opener<>(
            place, options, (handle, rest) -> AsynchronousFileChannel.open(handle, rest, executor))
        .open(attributes);
  }

  private T open(FileAttribute<?>... attributes) throws IOException {
    boolean writes = options.contains(WRITE) || options.contains(APPEND);
    boolean mustBeNew = options.remove(CREATE_NEW) && writes;
    boolean mayBeNew = options.remove(CREATE) && writes;
    boolean deletes = options.remove(DELETE_ON_CLOSE);
    int mode =
        mustBeNew || attributes.length > 0 ? Modes.initial(place.path, 0666, attributes) : 0666;
    try {
      T channel = mustBeNew ? create(mode, false) : mayBeNew ? createOrOpen(mode) : existing(false);
      if (deletes) {
        discard();
      }
      return channel;
    } catch (Errno e) {
      throw e.number == Errno.ELOOP && !follow
          ? new IOException(place.path + ": " + e.reason() + " (NOFOLLOW_LINKS specified)")
          : place.failure(e);
    }
  }

  private void discard() {
    try (Entry entry = place.entry()) {
      entry.discard();
    } catch (Errno gone) {
      // The JDK ignores this too: the file is open, whatever has become of its name.
    }
  }

  private T createOrOpen(int mode) throws IOException, Errno {
    for (int tries = 1; ; tries++) {
      try {
        // After the first time, the name may be a link to a file that is yet to be made.
        return create(mode, follow && tries > 1);
      } catch (Errno e) {
        if (e.number != Errno.EEXIST) {
          throw e;
        }
      }
      try {
        return existing(true);
      } catch (Errno e) {
        if (e.number != Errno.ENOENT || tries == TRIES) {
          throw e;
        }
      }
    }
  }

  private T create(int mode, boolean throughLink) throws IOException, Errno {
    try (Descriptor file =
        throughLink ? createThroughLink(mode) : place.open(Kernel.NEW_FILE, mode, false)) {
      // To truncate, even an empty file, makes ext4 write it out when it is closed.
      options.remove(TRUNCATE_EXISTING);
      try {
        return reopen(file);
      } catch (Errno e) {
        if (e.number != Errno.EACCES) {
          throw e;
        }
        // Whoever makes a file may write to it, whatever its mode.
        int made = file.status().mode();
        file.setMode(made | 0600);
        try {
          return reopen(file);
        } finally {
          file.setMode(made);
        }
      }
    }
  }

  private Descriptor createThroughLink(int mode) throws Errno {
    try (Entry entry = place.entry(true)) {
      return entry.open(Kernel.NEW_FILE, mode);
    }
  }

  private T existing(boolean meantToCreate) throws IOException, Errno {
    try (Descriptor file = place.pin(follow)) {
      int owner = file.status().requireOrdinary().user();
      if (meantToCreate && owner != Kernel.C.geteuid()) {
        refuseIfPlanted(owner);
      }
      return reopen(file);
    }
  }

  /** Keep the rule of fs.protected_regular, which the kernel applies only with O_CREAT. */
  private void refuseIfPlanted(int owner) throws Errno {
    try (Entry entry = place.entry(follow)) {
      Status directory = entry.directory.status();
      if ((directory.mode() & STICKY_AND_SHARED) == STICKY_AND_SHARED
          && directory.user() != owner) {
        throw new Errno(Errno.EACCES, "Another user made it, in a shared directory");
      }
    }
  }

  private T reopen(Descriptor file) throws IOException, Errno {
    return place.use(file, held -> jdk.open(held.handle(), options));
  }
}
