package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Know the directories that the target has taken from the other user, and which names in them it
 * has yet to look at. Whatever the attacker put there until the directory was closed is still
 * there. So a move on such a name can wait for the next call that looks it up.
 */
final class TakenOver {
  /** No stopped call shows a listing through a descriptor, but it replaces this access time. */
  private static final long UNLISTED = 1_000_000_000L;

  private static final int OTHERS_WRITE = 02;

  /** For each directory's inode, the names that were looked up since its rights last changed. */
  private final Map<Long, Set<String>> lookedUp = new HashMap<>();

  boolean isEmpty() {
    return lookedUp.isEmpty();
  }

  boolean contains(Stat directory) {
    return lookedUp.containsKey(directory.inode());
  }

  /** Learn that the target is about to become a directory's owner. */
  void add(String path, Stat directory) {
    lookedUp.put(directory.inode(), new HashSet<>());
    Pinned.setTimes(path, UNLISTED, directory.modified());
  }

  /** Learn that it is about to change an entry's rights, which may be what closes a directory. */
  void beforeChange(String path, Stat entry) {
    if (contains(entry) && (entry.mode() & OTHERS_WRITE) != 0) {
      add(path, entry);
    }
  }

  void lookUp(String path) {
    Set<String> names = isEmpty() ? null : lookedUp.get(Fs.lstat(Paths.parent(path)).inode());
    if (names != null) {
      names.add(Paths.leaf(path));
    }
  }

  /** Say whether the target cannot know yet what the attacker left at a path in a directory. */
  boolean isUnseen(String path, Stat directory) {
    Set<String> names = lookedUp.get(directory.inode());
    return names != null && directory.accessed() == UNLISTED && !names.contains(Paths.leaf(path));
  }

  boolean isClosed(Stat directory) {
    return contains(directory) && (directory.mode() & OTHERS_WRITE) == 0;
  }
}
