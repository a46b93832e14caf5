package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/** Make, survey and remove directory trees. Nothing here follows a link. */
public final class Trees {
  private static final int UMASK = umask();

  private Trees() {}

  private static int umask() {
    String umask = Fs.status("self", "Umask");
    return umask.isEmpty() ? 0777 : Integer.parseInt(umask, 8);
  }

  /** Make a directory with exactly this mode, whatever the umask. */
  public static void mkdir(String path, int mode) {
    long result = Pinned.mkdir(path, mode);
    SystemException.check(
        Errno.EACCES.is(result)
            ? inWritable(Paths.parent(path), () -> Pinned.mkdir(path, mode))
            : result,
        "create",
        path);
    if ((mode & (UMASK | 07000)) != 0) {
      Pinned.chmod(path, mode);
    }
  }

  /**
   * Make a change in a directory whatever its mode, since the reach alone says what the attacker
   * can change.
   */
  public static long inWritable(String directory, LongSupplier change) {
    int mode = Fs.lstat(directory).mode();
    if ((mode & 0300) == 0300) {
      return change.getAsLong();
    }
    Pinned.chmod(directory, mode | 0300);
    try {
      return change.getAsLong();
    } finally {
      Pinned.chmod(directory, mode);
    }
  }

  /**
   * Make a directory and its missing parents below a real directory. Return false if something else
   * is in the way.
   */
  public static boolean mkdirs(String top, String path) {
    String current = top;
    for (String name : Paths.split(Paths.below(path, top))) {
      current = Paths.join(current, name);
      Stat stat = Fs.lstat(current);
      if (!stat.exists()) {
        mkdir(current, 0755);
      } else if (!stat.isDirectory()) {
        return false;
      }
    }
    return true;
  }

  /** Make every directory below a real one down to a path, where none of them exists yet. */
  public static void mkdirsAfresh(String top, String path) {
    if (!path.equals(top)) {
      mkdirsAfresh(top, Paths.parent(path));
      mkdir(path, 0755);
    }
  }

  /**
   * Leave an empty directory at a path. One that is there keeps its inode, since a worker may stand
   * in it.
   */
  public static void clear(String path, int mode, String... kept) {
    Stat stat = Fs.lstat(path);
    if (!stat.isDirectory()) {
      Pinned.unlink(path);
      mkdir(path, mode);
      return;
    }
    if (stat.mode() != mode) {
      Pinned.chmod(path, mode);
    }
    int directory = (int) SystemException.check(Pinned.open(path, Fs.DIRECTORY, 0), "open", path);
    try {
      SystemException.check(Removal.empty(directory, kept), "empty", path);
    } finally {
      Fs.close(directory);
    }
  }

  /** Remove a directory with all that can be removed in it. */
  public static void remove(String path) {
    int directory = Removal.open(Fs.CWD, path);
    if (directory >= 0) {
      Removal.empty(directory);
      Fs.close(directory);
      Fs.rmdir(Fs.CWD, path);
    }
  }

  /** Map each name in a tree to its state, parents first. The top is ".". */
  public static Map<String, Stat> survey(String top, int limit) {
    return survey(top, limit, name -> false);
  }

  /** Survey a tree but for some names, and all below them. */
  public static Map<String, Stat> survey(String top, int limit, Predicate<String> excluded) {
    return survey(top, limit, excluded, (path, stat) -> {});
  }

  /** Survey a tree, and hand over each directory's path and state before it is listed. */
  public static Map<String, Stat> survey(
      String top, int limit, Predicate<String> excluded, BiConsumer<String, Stat> entering) {
    Map<String, Stat> found = new LinkedHashMap<>();
    Deque<String> waiting = new ArrayDeque<>(List.of("."));
    while (!waiting.isEmpty() && found.size() <= limit) {
      String name = waiting.removeFirst();
      Stat stat = excluded.test(name) ? Stat.MISSING : Fs.lstat(Paths.join(top, name));
      if (stat.exists()) {
        found.put(name, stat);
      }
      if (stat.isDirectory()) {
        entering.accept(Paths.join(top, name), stat);
        List<String> children = Fs.names(Paths.join(top, name));
        for (int i = children.size() - 1; i >= 0; i--) {
          waiting.addFirst(Paths.join(name, children.get(i)));
        }
      }
    }
    return found;
  }
}
