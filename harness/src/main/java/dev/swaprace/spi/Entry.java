package dev.swaprace.spi;

import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import java.nio.file.Path;

/**
 * Change one name in one directory. Whatever the name held is set aside, and comes back when the
 * run ends. Each method returns false, and changes nothing, if the entry is in no state for it.
 */
public interface Entry {
  /**
   * Give the entry's path, for changes that the other methods do not make. Those are not undone.
   */
  Path path();

  Kind kind();

  Role role();

  /** Replace the entry by a symbolic link to a decoy. */
  boolean linkTo(Decoy decoy);

  /** Replace a file, or fill a free name, with a hard link to a decoy. */
  boolean hardLink();

  /** Replace the entry by an empty file, an empty directory or a FIFO, or take it away. */
  boolean replaceWith(Kind kind);

  /** Take a free name with a file or directory that everyone can write to. */
  boolean squat(Kind kind);

  /** Move a directory into a mirror of the root that lies outside. */
  boolean moveOut();

  /** Undo the latest move on this entry. */
  boolean restore();

  /** Make the waiting call fail with an errno, such as {@code "EXDEV"}. */
  boolean failCall(String errno);
}
