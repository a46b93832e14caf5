package dev.swaprace.internal.run.sandbox;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keep a copy of a tree in a sandbox, and between runs put back only what was touched. A directory
 * in which anything was is made afresh, so that it lists its names in the same order every time.
 */
final class Copy {
  /** To write a smaller file costs no more than to keep it. */
  private static final int WORTH_KEEPING = 16 * 1024;

  private static final int MANY_ENTRIES = 32;

  private final Tree tree;
  private final String top;
  private final String spare;
  private final List<String> names;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final int[] parents;
  private final boolean isLarge;

  /** The state of each entry as it was written. */
  private final Stat[] written;

  /**
   * The file system's time after that. A change within the same tick of its clock would not show.
   */
  private long sealed = Long.MIN_VALUE;

  /** Take the directory of the copy, and a free name on the same file system. */
  Copy(Tree tree, String top, String spare) {
    this.tree = tree;
    this.top = top;
    this.spare = spare;
    names = List.copyOf(tree.items().keySet());
    names.forEach(name -> indexes.put(name, indexes.size()));
    parents =
        names.stream()
            .mapToInt(
                name -> name.equals(".") ? 0 : requireNonNull(indexes.get(Paths.parent(name))))
            .toArray();
    written = new Stat[names.size()];
    isLarge =
        names.size() > MANY_ENTRIES
            || tree.items().values().stream()
                .anyMatch(item -> item.content().length > WORTH_KEEPING);
  }

  /**
   * Make the directory hold the tree and nothing else.
   *
   * @param opened the inodes that the last run opened. A lock or a mapping leaves no mark on them
   */
  void restore(int mode, Set<Long> opened) {
    if (!isLarge) {
      Trees.clear(top, mode);
      tree.writeInto(top);
      return;
    }
    boolean[] intact = intact(opened);
    if (intact[0]) {
      return;
    }
    sealed = Long.MIN_VALUE;
    Trees.clear(spare, 0700);
    boolean[] kept = new boolean[names.size()];
    for (int index = 1; index < names.size(); index++) {
      kept[index] =
          kept[parents[index]]
              || (intact[index]
                  && (written[index].isDirectory() || written[index].size() > WORTH_KEEPING)
                  && Pinned.rename(path(index), spare + "/" + index) == 0);
    }
    Trees.clear(top, mode);
    tree.writeInto(top, name -> putBack(requireNonNull(indexes.get(name)), kept));
    for (int index = 0; index < names.size(); index++) {
      if (!kept[parents[index]]) {
        written[index] = Fs.lstat(path(index));
      }
    }
    // From Linux 6.13, a second change within a tick gets a finer time, if the first was asked for.
    String clock = Paths.parent(spare);
    if (Pinned.rmdir(spare) == 0 && Pinned.chmod(clock, Fs.lstat(clock).mode()) == 0) {
      sealed = Fs.lstat(clock).changed();
    }
  }

  private String path(int index) {
    return Paths.join(top, names.get(index));
  }

  /** Mark the entries that are as they were written, with all below them. */
  private boolean[] intact(Set<Long> opened) {
    boolean[] intact = new boolean[names.size()];
    boolean[] enterable = new boolean[names.size()];
    for (int index = 0; index < names.size(); index++) {
      Stat now = index == 0 || enterable[parents[index]] ? Fs.lstat(path(index)) : Stat.MISSING;
      enterable[index] = now.isDirectory();
      intact[index] =
          now.exists()
              && now.equals(written[index])
              && now.changed() < sealed
              && !opened.contains(now.inode());
    }
    for (int index = names.size() - 1; index > 0; index--) {
      intact[parents[index]] &= intact[index];
    }
    return intact;
  }

  private boolean putBack(int index, boolean[] kept) {
    if (kept[index] && !kept[parents[index]]) {
      SystemException.check(
          Pinned.rename(spare + "/" + index, path(index)), "put back", path(index));
    }
    return kept[index];
  }
}
