package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Set;

/**
 * Hold a call as it was intercepted, before its paths are resolved.
 *
 * @param mode the permissions that it asks for, before the umask, if it creates something; or the
 *     rights that an {@code access} asks about
 * @param bits a hash of its flags as they were given, with those that {@link Flag} does not name
 */
public record Request(
    Operation operation, Set<Flag> flags, List<PathArgument> paths, int mode, int bits) {
  public Request(Operation operation, Set<Flag> flags, List<PathArgument> paths) {
    this(operation, flags, paths, usualMode(operation), 0);
  }

  /** Give the same call with its two paths in the other order. */
  public Request reversed() {
    return new Request(operation, flags, List.of(paths.get(1), paths.get(0)), mode, bits);
  }

  /** Give the permissions that a call asks for when it has no say in them. */
  static int usualMode(Operation operation) {
    return switch (operation) {
      case MKDIR -> 0777;
      case ACCESS -> 0;
      default -> 0666;
    };
  }

  /** Say whether the call fails if something has the name at this index. */
  public boolean needsFreeName(int index) {
    return index == paths.size() - 1
        && switch (operation) {
          case MKDIR, MKNOD, SYMLINK, LINK, BIND -> true;
          case OPEN -> flags.contains(Flag.CREATE) && flags.contains(Flag.EXCLUSIVE);
          case RENAME -> flags.contains(Flag.NOREPLACE);
          default -> false;
        };
  }

  /** Say whether the call makes the name at this index, if that is free. */
  public boolean makesName(int index) {
    return creates() && index == paths.size() - 1 && !flags.contains(Flag.TMPFILE);
  }

  public boolean needsDirectory() {
    return operation == Operation.RMDIR
        || operation == Operation.CHDIR
        || flags.contains(Flag.DIRECTORY);
  }

  /** Say whether the call gives what its first path names a further name. */
  public boolean passesOn() {
    return (operation == Operation.RENAME || operation == Operation.LINK) && paths.size() == 2;
  }

  /** Say whether a link in the last component of the path at this index is followed. */
  public boolean follows(int index) {
    if (flags.contains(Flag.NOFOLLOW)
        || (flags.contains(Flag.CREATE) && flags.contains(Flag.EXCLUSIVE))) {
      return false;
    }
    return switch (operation) {
      case READLINK, MKDIR, MKNOD, UNLINK, RMDIR, RENAME, SYMLINK, BIND -> false;
      case LINK -> index == 0 && flags.contains(Flag.FOLLOW);
      default -> true;
    };
  }

  /**
   * Say whether the call makes or removes a name. For any other, a trailing slash follows a link.
   */
  boolean actsOnName() {
    return creates() || operation == Operation.UNLINK || operation == Operation.RMDIR;
  }

  public boolean destructive() {
    return switch (operation) {
      case OPEN ->
          flags.contains(Flag.WRITE)
              || flags.contains(Flag.CREATE)
              || flags.contains(Flag.TRUNCATE);
      case MKDIR,
          MKNOD,
          UNLINK,
          RMDIR,
          RENAME,
          LINK,
          SYMLINK,
          TRUNCATE,
          CHMOD,
          CHOWN,
          UTIMES,
          SETXATTR,
          BIND ->
          true;
      default -> false;
    };
  }

  /** Say whether an operation changes a file's mode, owner, times or extended attributes. */
  public static boolean setsAttributes(Operation operation) {
    return switch (operation) {
      case CHMOD, CHOWN, UTIMES, SETXATTR -> true;
      default -> false;
    };
  }

  /** Say whether the call gets at a file's content. */
  public boolean opens() {
    return (operation == Operation.OPEN && !flags.contains(Flag.PATH))
        || operation == Operation.EXEC;
  }

  /**
   * Say whether the call can get at the text of a link. One that is held by descriptor is read with
   * no path.
   */
  public boolean readsLink() {
    return operation == Operation.READLINK
        || (flags.contains(Flag.PATH) && flags.contains(Flag.NOFOLLOW) && !needsDirectory());
  }

  /** Say whether the call can change a file's content, or replace the file. */
  public boolean writes() {
    return (opens() && destructive())
        || operation == Operation.TRUNCATE
        || operation == Operation.RENAME;
  }

  public boolean checks() {
    return onlyLooks(operation);
  }

  /** Say whether the call is a check whose answer shows a link. */
  public boolean looksForLink() {
    return checks() && (!follows(0) || operation == Operation.REALPATH);
  }

  /** Say whether an operation only asks about a name. */
  public static boolean onlyLooks(Operation operation) {
    return switch (operation) {
      case STAT, ACCESS, READLINK, REALPATH -> true;
      default -> false;
    };
  }

  /** Say whether the call opens or changes a file. */
  public boolean uses() {
    return opens() || destructive();
  }

  public boolean creates() {
    return switch (operation) {
      case OPEN -> flags.contains(Flag.CREATE) || flags.contains(Flag.TMPFILE);
      case MKDIR, MKNOD, RENAME, LINK, SYMLINK, BIND -> true;
      default -> false;
    };
  }

  /** Name the call as a reader of system-call traces would. */
  public String verb() {
    if (operation == Operation.OPEN && flags.contains(Flag.DIRECTORY)) {
      return "opendir";
    }
    boolean linkItself = flags.contains(Flag.NOFOLLOW) && operation != Operation.OPEN;
    return (linkItself ? "l" : "") + Words.of(operation);
  }
}
