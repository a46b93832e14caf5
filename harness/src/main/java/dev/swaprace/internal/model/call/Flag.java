package dev.swaprace.internal.model.call;

/** Qualify an operation. */
public enum Flag {
  WRITE,
  /** It comes with {@link #WRITE}, if nothing can be read through the descriptor. */
  WRITE_ONLY,
  CREATE,
  EXCLUSIVE,
  TRUNCATE,
  APPEND,
  TMPFILE,
  DIRECTORY,
  PATH,
  NONBLOCK,
  /** The call leaves a link in its last component alone, where it would usually follow it. */
  NOFOLLOW,
  /** The call follows a link in its last component, where it would usually not. */
  FOLLOW,
  /** {@code openat2} keeps the lookup below its descriptor, or free of links. */
  CONFINED,
  /** {@code openat2} treats its descriptor as {@code /}. */
  IN_ROOT,
  /** The call removes a file or an empty directory, whichever it finds. */
  EITHER,
  /** A rename fails if its destination exists. */
  NOREPLACE,
  /** A rename swaps its two entries. */
  EXCHANGE,
  /** A {@code chown} gives the file another owner than the attacker, and not just a group. */
  NEW_OWNER,
  /** Reads through the descriptor leave the access time alone. */
  NOATIME
}
