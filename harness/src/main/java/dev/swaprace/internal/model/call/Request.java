package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Operation;
import java.util.List;
import java.util.Set;

/** Hold a call as it was intercepted, before its paths are resolved. */
public record Request(Operation operation, Set<Flag> flags, List<PathArgument> paths) {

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

  /** Say whether the call gets at a file's content. */
  public boolean opens() {
    return (operation == Operation.OPEN && !flags.contains(Flag.PATH))
        || operation == Operation.EXEC;
  }

  /** Say whether the call can change a file's content, or replace the file. */
  public boolean writes() {
    return (opens() && destructive())
        || operation == Operation.TRUNCATE
        || operation == Operation.RENAME;
  }

  public boolean checks() {
    return switch (operation) {
      case STAT, ACCESS, READLINK, REALPATH -> true;
      default -> false;
    };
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
