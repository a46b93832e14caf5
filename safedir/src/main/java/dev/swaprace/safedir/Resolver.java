package dev.swaprace.safedir;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Look raw paths up beneath one open directory. The kernel is never given a link to follow or a
 * "..": both are worked out here, by going down from the top again. It holds three descriptors at
 * most.
 */
final class Resolver {
  private static final int MAX_LINKS = 40;

  /** Lend the directory to a caller who closes it. */
  interface Top {
    Descriptor borrow() throws Errno;
  }

  private final Top top;
  private final String prefix;
  private final boolean followsLinks;
  private final boolean usesOpenat2;

  /** Take the directory's absolute path, which serves only to recognise those below it. */
  Resolver(Top top, String path, boolean followsLinks, boolean usesOpenat2) {
    this.top = top;
    this.prefix = path.endsWith("/") ? path : path + "/";
    this.followsLinks = followsLinks;
    this.usesOpenat2 = usesOpenat2;
  }

  Resolver at(Top other, String path) {
    return new Resolver(other, path, followsLinks, usesOpenat2);
  }

  static Errno linkRefused() {
    return new Errno(
        Errno.ELOOP, "Is a symbolic link or lies beyond one, and this SafeDir does not follow it");
  }

  private Errno outside() {
    return new Errno(Errno.EACCES, "Leads out of the pinned directory " + RawNames.text(prefix));
  }

  /**
   * Open what a path names.
   *
   * @param follow whether a link at its end stands for what it points to
   */
  Descriptor open(String path, int flags, int mode, boolean follow) throws Errno {
    try (Descriptor start = top.borrow()) {
      String relative = below(path);
      if (usesOpenat2 && relative.length() < Kernel.PATH_MAX && !climbs(relative)) {
        try {
          return openat2(start, relative, follow ? flags : flags | Kernel.O_NOFOLLOW, mode);
        } catch (Errno e) {
          rethrowUnlessLinkToFollow(e);
        }
      }
      try (Entry entry = find(start, relative, follow)) {
        return entry.open(flags, mode);
      }
    }
  }

  Entry entry(String path, boolean follow) throws Errno {
    try (Descriptor start = top.borrow()) {
      return find(start, below(path), follow);
    }
  }

  /** Give the absolute path of what exists there, with no link in it. */
  String real(String path) throws Errno {
    List<String> names = new ArrayList<>();
    try (Descriptor start = top.borrow();
        Entry entry = wander(start, below(path), true, names)) {
      entry.status();
      names.add(entry.name);
      return prefix + String.join("/", names);
    }
  }

  private String below(String path) throws Errno {
    if (!path.startsWith("/")) {
      return path.isEmpty() ? "." : path;
    }
    if (path.length() > prefix.length() && path.startsWith(prefix)) {
      return path.substring(prefix.length());
    }
    if (prefix.equals(path) || prefix.equals(path + "/")) {
      return ".";
    }
    throw outside();
  }

  static boolean climbs(String path) {
    return path.contains("..") && ("/" + path + "/").contains("/../");
  }

  private void rethrowUnlessLinkToFollow(Errno e) throws Errno {
    if (e.number != Errno.ELOOP || !followsLinks) {
      throw e;
    }
  }

  private Entry find(Descriptor start, String path, boolean follow) throws Errno {
    if (!climbs(path)) {
      int slash = path.lastIndexOf('/');
      try {
        Entry entry =
            new Entry(
                descend(start, path.substring(0, Math.max(0, slash))), path.substring(slash + 1));
        if (!follow || entry.linkIfAny() == null) {
          return entry;
        }
        entry.close();
        throw linkRefused();
      } catch (Errno e) {
        rethrowUnlessLinkToFollow(e);
      }
    }
    return wander(start, path, follow, new ArrayList<>());
  }

  /**
   * Take one name at a time.
   *
   * @param passed gets the directories from the top to the entry
   */
  private Entry wander(Descriptor start, String path, boolean follow, List<String> passed)
      throws Errno {
    Deque<String> ahead = new ArrayDeque<>();
    pushNames(ahead, path);
    Descriptor current = start.share();
    try {
      for (int links = 0; !ahead.isEmpty(); ) {
        String name = ahead.pop();
        Descriptor next;
        if (name.equals(".")) {
          continue;
        } else if (name.equals("..")) {
          if (passed.isEmpty()) {
            throw outside();
          }
          passed.remove(passed.size() - 1);
          next = descend(start, String.join("/", passed));
        } else {
          String target = ahead.isEmpty() && !follow ? null : linkAt(current, name);
          if (target == null && ahead.isEmpty()) {
            return new Entry(current.share(), name);
          } else if (target == null) {
            next = step(current, name);
            passed.add(name);
          } else if (!followsLinks || ++links > MAX_LINKS) {
            throw followsLinks ? new Errno(Errno.ELOOP) : linkRefused();
          } else {
            pushNames(ahead, below(target));
            if (!target.startsWith("/")) {
              continue;
            }
            passed.clear();
            next = start.share();
          }
        }
        current.close();
        current = next;
      }
      return new Entry(current.share(), ".");
    } finally {
      current.close();
    }
  }

  /** A slash at the end asks for a directory, as a last "." does. */
  private static void pushNames(Deque<String> ahead, String path) {
    String[] names = path.split("/", -1);
    for (int i = names.length - 1; i >= 0; i--) {
      ahead.push(names[i].isEmpty() ? "." : names[i]);
    }
  }

  private static @Nullable String linkAt(Descriptor directory, String name) {
    try (Entry entry = new Entry(directory.share(), name)) {
      return entry.linkIfAny();
    }
  }

  /** Go down through directories alone, as many at a time as one call can take. */
  private Descriptor descend(Descriptor start, String path) throws Errno {
    Descriptor current = start.share();
    for (int from = 0; from < path.length(); ) {
      int to = path.indexOf('/', from);
      if (usesOpenat2) {
        int limit = from + Kernel.PATH_MAX - 1;
        to = limit >= path.length() ? -1 : Math.max(to, path.lastIndexOf('/', limit));
      }
      to = to < from ? path.length() : to;
      try (Descriptor above = current) {
        current = step(above, path.substring(from, to));
      }
      from = to + 1;
    }
    return current;
  }

  private Descriptor step(Descriptor directory, String names) throws Errno {
    int flags = Kernel.O_PATH | Kernel.O_DIRECTORY;
    if (usesOpenat2) {
      return openat2(directory, names, flags, 0);
    }
    try {
      return directory.open(names, flags, 0);
    } catch (Errno e) {
      throw e.number == Errno.ENOTDIR && linkAt(directory, names) != null ? linkRefused() : e;
    }
  }

  private Descriptor openat2(Descriptor directory, String path, int flags, int mode) throws Errno {
    try {
      return directory.openBeneath(path, flags, mode);
    } catch (Errno e) {
      throw e.number == Errno.ELOOP ? linkRefused() : e.number == Errno.EXDEV ? outside() : e;
    }
  }
}
