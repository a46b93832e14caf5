package dev.swaprace.safedir;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Free a name for a copy or a move, and give it back to what had it unless that succeeds. */
final class Replacement implements Closeable {
  private final Place place;
  private final Entry entry;
  private @Nullable Entry aside;
  private @Nullable Status directory;

  Replacement(Place place, Entry entry) {
    this.place = place;
    this.entry = entry;
  }

  /** Set a file aside. A directory is removed, since only that proves it empty. */
  void clear(Status there) throws IOException {
    try {
      if (there.isDirectory()) {
        entry.removeDirectory();
        directory = there;
      } else if (aside == null) {
        setAside();
      }
    } catch (Errno e) {
      if (e.number != Errno.ENOENT) {
        throw place.failureToRemove(e);
      }
    }
  }

  private void setAside() throws Errno {
    String name = ".safedir-old-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    Entry hidden = new Entry(entry.directory.share(), name);
    try {
      entry.renameTo(hidden);
    } catch (Errno e) {
      hidden.close();
      throw e;
    }
    aside = hidden;
  }

  /** Let go of what had the name. */
  void succeed() {
    if (aside != null) {
      aside.discard();
      aside.close();
    }
    aside = null;
    directory = null;
  }

  @Override
  public void close() throws IOException {
    try {
      if (aside != null) {
        aside.renameTo(entry);
      } else if (directory != null) {
        entry.makeDirectory(directory.mode());
      }
    } catch (Errno e) {
      throw new FileSystemException(
          place.path.toString(),
          aside == null ? null : place.path.resolveSibling(aside.name).toString(),
          "What was there could not be put back: " + e.reason());
    } finally {
      if (aside != null) {
        aside.close();
      }
    }
  }
}
