package dev.swaprace.safedir;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileSystemException;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/**
 * Take the view's part in the JDK's copy or move between two file systems. That code reads the
 * source's attributes, deletes the target or checks that there is none, opens the source, and
 * creates the target with the default mode. It never asks whether the two are one file.
 */
final class Crossing {
  private static final String PIN_BOTH =
      " Pin the other directory too, with SafeDir.open, and give Files.copy or Files.move a path of"
          + " each asPath().";

  /** The target that this thread's copy has asked to delete, and that is still there. */
  private static final ThreadLocal<WeakReference<Path>> TO_REPLACE = new ThreadLocal<>();

  private Crossing() {}

  static boolean isUnderWay() {
    return Caller.TWO_FILE_SYSTEMS.isCalling();
  }

  /** The view is not asked again before the target is deleted, and never sees it or its mode. */
  static void refuseToLeave(Path source, LinkOption[] options) throws FileSystemException {
    // A walk passes one array for all its entries, and a copy one of its own. So a walk pays once.
    ViewFileSystem view = ViewPath.of(source).getFileSystem();
    if (options == view.optionsOfNoCopy) {
      return;
    }
    if (!isUnderWay()) {
      view.optionsOfNoCopy = options;
      return;
    }
    throw new FileSystemException(
        source.toString(),
        null,
        "Not copied or moved out of its SafeDir, since the JDK would drop its mode, and delete it"
            + " if the target is the same file."
            + PIN_BOTH);
  }

  /** Put off the deletion until the source is open, when it can be told from the target. */
  static void replaceLater(Path target) {
    TO_REPLACE.set(new WeakReference<>(target));
  }

  /** Drop what a copy left behind when it could not open its source. */
  static void replaceNothing() {
    TO_REPLACE.remove();
  }

  private static boolean takeLeaveToReplace(Path target) {
    WeakReference<Path> asked = TO_REPLACE.get();
    replaceNothing();
    return asked != null && target.equals(asked.get());
  }

  /** Make the target private, since the source's mode is unknown. */
  static OutputStream createFile(Place target) throws IOException {
    boolean replaces = takeLeaveToReplace(target.path);
    try (Entry entry = target.entry()) {
      Status there = replaces ? entry.statusIfAny() : null;
      if (there != null && !there.isDirectory() && isOpenHere(there)) {
        throw new FileSystemException(
            target.path.toString(),
            null,
            "Not replaced, since this process has it open, and so it may be the source itself."
                + PIN_BOTH);
      }
      try (Replacement replacement = new Replacement(target, entry)) {
        if (there != null) {
          replacement.clear(there);
        }
        OutputStream stream = new NewFileStream(entry.open(Kernel.NEW_FILE, 0600));
        replacement.succeed();
        return stream;
      }
    } catch (Errno e) {
      throw target.failure(e);
    }
  }

  /**
   * Make the target private, and in the place of nothing. The source is not open, so it may be the
   * target itself, or hold entries for which a move is refused only afterwards.
   */
  static void createDirectory(Place target) throws IOException {
    boolean replaces = takeLeaveToReplace(target.path);
    try (Entry entry = target.entry()) {
      if (replaces && entry.statusIfAny() != null) {
        throw hasEntries(entry)
            ? new DirectoryNotEmptyException(target.path.toString())
            : new FileSystemException(
                target.path.toString(),
                null,
                "Not replaced by a directory from outside its SafeDir, since the JDK could lose it."
                    + PIN_BOTH);
      }
      entry.makeDirectory(0700);
    } catch (Errno e) {
      throw target.failure(e);
    }
  }

  private static boolean hasEntries(Entry entry) {
    try (Descriptor directory = entry.open(Kernel.O_DIRECTORY, 0)) {
      return !Listing.readRest(directory).isEmpty();
    } catch (Errno noDirectory) {
      return false;
    }
  }

  private static boolean isOpenHere(Status file) throws IOException {
    String[] numbers = new File(Descriptor.PROC).list();
    if (numbers == null) {
      throw new IOException("Cannot list " + Descriptor.PROC + "." + PIN_BOTH);
    }
    for (String number : numbers) {
      try {
        if (Status.of(Integer.parseInt(number), "", Kernel.AT_EMPTY_PATH).isSameFile(file)) {
          return true;
        }
      } catch (Errno closedSince) {
        // The source stays open until the copy ends, so this was another file.
      }
    }
    return false;
  }
}
