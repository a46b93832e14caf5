package dev.swaprace.internal.model.fix;

/** Name the usual shapes of a bug. Each has a remedy in each language. */
public enum Shape {
  /** A file is written by a name that may have become a link. */
  FILE,
  /** It is appended to by such a name. */
  APPEND,
  /** It is read by such a name. */
  READ,
  /** Its mode or its owner is set by such a name. */
  MODE,
  /** A directory on the way to it may have become one, as after a check of containment. */
  BENEATH,
  /** The same, where the file is appended to. */
  APPEND_BENEATH,
  /** The same, where the file is read. */
  READ_BENEATH,
  /** The same, where its mode or its owner is set. */
  MODE_BENEATH,
  /** The same, where the file is renamed. */
  MOVE_BENEATH,
  /** The same, where the file is deleted. */
  DELETE_BENEATH,
  /** A tree is walked by paths, and some of its files are deleted. */
  PRUNE,
  /** A tree is walked by paths. */
  WALK,
  /** A tree is walked by paths, and deleted. */
  REMOVE,
  TEMP_FILE,
  TEMP_DIRECTORY,
  /** A file in a shared directory is only read, so its name is not the code's to choose. */
  TEMP_READ;

  public boolean isTemporary() {
    return this == TEMP_FILE || this == TEMP_DIRECTORY || this == TEMP_READ;
  }
}
