package dev.swaprace.internal.sandbox;

import dev.swaprace.internal.linux.Errno;
import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.linux.Stat;
import dev.swaprace.internal.linux.Syscall;
import dev.swaprace.internal.linux.SystemException;
import dev.swaprace.internal.text.Paths;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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
    SystemException.check(Fs.mkdir(path, mode), "create", path);
    if ((mode & (UMASK | 07000)) != 0) {
      Fs.chmod(path, mode);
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
      Fs.unlink(Fs.CWD, path);
      mkdir(path, mode);
      return;
    }
    if (stat.mode() != mode) {
      Fs.chmod(path, mode);
    }
    int directory =
        (int)
            SystemException.check(
                Fs.open(Fs.CWD, path, Fs.DIRECTORY | Fs.NOFOLLOW, 0), "open", path);
    try {
      for (Fs.Child child : Fs.list(directory)) {
        if (!Arrays.asList(kept).contains(child.name())) {
          SystemException.check(remove(directory, child), "remove", path + "/" + child.name());
        }
      }
    } finally {
      Fs.close(directory);
    }
  }

  public static void remove(String path) {
    remove(Fs.CWD, new Fs.Child(path, true));
  }

  private static long remove(int parent, Fs.Child child) {
    int directory =
        child.mayBeDirectory()
            ? Fs.open(parent, child.name(), Fs.DIRECTORY | Fs.NOFOLLOW, 0)
            : -Errno.ENOTDIR.number;
    if (Errno.EACCES.is(directory)) {
      directory = forceOpen(parent, child.name());
    }
    if (directory < 0) {
      long result = Fs.unlink(parent, child.name());
      return Errno.ENOENT.is(result) ? 0 : result;
    }
    for (Fs.Child inner : Fs.list(directory)) {
      if (Errno.EACCES.is(remove(directory, inner))) {
        Syscall.FCHMOD.call(directory, 0700, 0);
        remove(directory, inner);
      }
    }
    Fs.close(directory);
    return Fs.rmdir(parent, child.name());
  }

  /**
   * Open a directory that the target made unreadable. The path descriptor keeps the chmod off any
   * link.
   */
  private static int forceOpen(int parent, String name) {
    int held = Fs.open(parent, name, Fs.DIRECTORY | Fs.NOFOLLOW | Fs.PATH, 0);
    if (held < 0) {
      return held;
    }
    Fs.chmod("/proc/self/fd/" + held, 0700);
    int directory = Fs.open(held, ".", Fs.DIRECTORY, 0);
    Fs.close(held);
    return directory;
  }

  /** Map each name in a tree to its state, parents first. The top is ".". */
  public static Map<String, Stat> survey(String top, int limit) {
    Map<String, Stat> found = new LinkedHashMap<>();
    Deque<String> waiting = new ArrayDeque<>(List.of("."));
    while (!waiting.isEmpty() && found.size() <= limit) {
      String name = waiting.removeFirst();
      Stat stat = Fs.lstat(Paths.join(top, name));
      if (stat.exists()) {
        found.put(name, stat);
      }
      if (stat.isDirectory()) {
        List<String> children = Fs.names(Paths.join(top, name));
        for (int i = children.size() - 1; i >= 0; i--) {
          waiting.addFirst(Paths.join(name, children.get(i)));
        }
      }
    }
    return found;
  }
}
