package dev.swaprace.safedir;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import java.io.IOException;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Copy or move one entry, within a view or between two, as {@link Files} describes it. */
final class Transfer {
  private final Place source;
  private final Place target;
  private final List<CopyOption> options;

  Transfer(Place source, Place target, CopyOption... options) {
    this.source = source;
    this.target = target;
    this.options = Arrays.asList(options);
  }

  private void allowOnly(CopyOption third) {
    for (CopyOption option : options) {
      if (option != REPLACE_EXISTING
          && option != NOFOLLOW_LINKS
          && option != third
          && !option.toString().equals("INTERRUPTIBLE")) {
        throw new UnsupportedOperationException("Unsupported option: " + option);
      }
    }
  }

  void copy() throws IOException {
    allowOnly(COPY_ATTRIBUTES);
    try (Descriptor from = source.pin(!options.contains(NOFOLLOW_LINKS))) {
      Status status = from.status();
      try (Descriptor content = readable(from, status)) {
        try (Entry to = target.entry();
            Replacement replacement = new Replacement(target, to)) {
          if (makeRoom(status, to, replacement, false)) {
            duplicate(content, status, to, options.contains(COPY_ATTRIBUTES));
            replacement.succeed();
          }
        } catch (Errno e) {
          throw target.failure(e);
        }
      }
    } catch (Errno e) {
      throw source.failureToFind(e);
    }
  }

  private static Descriptor readable(Descriptor file, Status status) throws Errno {
    if (status.isLink() || status.requireOrdinary().isDirectory()) {
      return file.share();
    }
    return file.reopen(Kernel.O_RDONLY);
  }

  void move() throws IOException {
    allowOnly(ATOMIC_MOVE);
    if (options.contains(ATOMIC_MOVE)) {
      try (Entry from = source.entry();
          Entry to = target.entry()) {
        from.renameOver(to);
      } catch (Errno e) {
        throw e.number == Errno.EXDEV
            ? new AtomicMoveNotSupportedException(
                source.path.toString(), target.path.toString(), e.reason())
            : e.inView(source.path, target.path);
      }
      return;
    }
    try (Entry from = source.entry()) {
      move(from, from.status());
    } catch (Errno e) {
      throw source.failureToFind(e);
    }
  }

  private void move(Entry from, Status status) throws IOException {
    try (Entry to = target.entry();
        Replacement replacement = new Replacement(target, to)) {
      boolean overwrites = options.contains(REPLACE_EXISTING) && !status.isDirectory();
      if (!makeRoom(status, to, replacement, overwrites)) {
        return;
      }
      try {
        if (overwrites) {
          from.renameOver(to);
        } else {
          from.renameTo(to);
        }
      } catch (Errno e) {
        if (e.number != Errno.EXDEV) {
          throw e;
        }
        moveAcrossMounts(from, to, replacement);
      }
      replacement.succeed();
    } catch (Errno e) {
      throw e.inView(source.path, target.path);
    }
  }

  private void moveAcrossMounts(Entry from, Entry to, Replacement replacement)
      throws IOException, Errno {
    try (Descriptor file = from.open(Kernel.O_PATH, 0)) {
      Status status = file.status();
      try (Descriptor content =
          status.isDirectory() ? file.reopen(Kernel.O_DIRECTORY) : readable(file, status)) {
        if (status.isDirectory() && !Listing.readRest(content).isEmpty()) {
          throw new DirectoryNotEmptyException(source.path.toString());
        }
        if (makeRoom(status, to, replacement, false)) {
          duplicate(content, status, to, true);
          removeOrUndo(from, to);
        }
      }
    }
  }

  private void removeOrUndo(Entry from, Entry copy) throws IOException, Errno {
    try {
      from.remove();
    } catch (Errno e) {
      copy.remove();
      throw source.failureToRemove(e);
    }
  }

  /**
   * Clear the target's name, or return false if it already names the source.
   *
   * @param overwrites whether a file may stay there, for a rename to replace in one step
   */
  private boolean makeRoom(Status from, Entry to, Replacement replacement, boolean overwrites)
      throws IOException {
    Status there = to.statusIfAny();
    if (there == null) {
      return true;
    }
    if (there.isSameFile(from)) {
      return false;
    }
    if (!options.contains(REPLACE_EXISTING)) {
      throw new FileAlreadyExistsException(target.path.toString());
    }
    if (there.isDirectory() || !overwrites) {
      replacement.clear(there);
    }
    return true;
  }

  private static void duplicate(Descriptor from, Status status, Entry to, boolean attributes)
      throws Errno {
    if (status.isRegular()) {
      Descriptor copy = to.open(Kernel.NEW_FILE, status.mode());
      try {
        from.readInto(copy::write);
        if (attributes) {
          copyAttributes(from, status, copy);
        }
      } catch (Errno e) {
        to.discard();
        throw e;
      } finally {
        copy.close();
      }
      return;
    }
    if (status.isDirectory()) {
      to.makeDirectory(status.mode());
    } else {
      try (Entry link = new Entry(from.share(), "")) {
        to.makeLink(link.readLink());
      }
    }
    if (attributes) {
      try (Descriptor copy = to.open(Kernel.O_PATH, 0)) {
        // Its name may have been given to something else since, such as a hard link.
        Status made = copy.status();
        if (status.isDirectory() ? made.isDirectory() : made.isLink()) {
          copyAttributes(from, status, copy);
        }
      }
    }
  }

  /** As in the JDK, only the times must be copied. */
  private static void copyAttributes(Descriptor from, Status status, Descriptor to) throws Errno {
    try {
      to.setOwner(status.user(), status.group());
      if (!status.isLink()) {
        to.setMode(status.mode());
        copyExtended(from, to);
      }
    } catch (Errno | IOException notAllowed) {
      // The copy is then the caller's own, with the mode that it was made with.
    }
    if (!status.isLink()) {
      to.setTimes(status.accessed(), status.modified());
    }
  }

  private static void copyExtended(Descriptor from, Descriptor to) throws IOException {
    for (Map.Entry<String, Object> each :
        Files.readAttributes(from.handle(), "user:*").entrySet()) {
      Files.setAttribute(to.handle(), "user:" + each.getKey(), each.getValue());
    }
  }
}
