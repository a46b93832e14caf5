package dev.swaprace.internal.run.watch;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hold each decoy as it was and as it is, with its events. State and inotify each miss something:
 * times do not show a read on a {@code noatime} mount or a file that came and went, and events do
 * not show a write through a mapping. So both count.
 */
public final class DecoyStates {
  /** Compare one watched file. */
  public final class Compared {
    public final String path;
    public final Stat before;
    public final Stat after;
    private final Decoys.Watched file;
    private @Nullable Boolean written;

    private Compared(String path, Decoys.Watched file, Stat after) {
      this.path = path;
      this.file = file;
      this.before = file.stat();
      this.after = after;
    }

    public boolean saw(int mask) {
      return events.saw(path, mask) || (silentUses.getOrDefault(before.inode(), 0) & mask) != 0;
    }

    public boolean isSameFile() {
      return after.inode() == before.inode() && after.kind() == before.kind();
    }

    /** Say whether its name was taken away, even if only for a while. */
    public boolean wasRemoved() {
      return saw(Inotify.GONE) || !after.exists();
    }

    public boolean parentRemains() {
      return files.getOrDefault(Paths.parent(path), this).after.exists();
    }

    /** Say whether another file took its place, or its content changed. */
    public boolean wasRewritten() {
      return !isSameFile() || saw(Inotify.ARRIVED) || (before.kind() == Kind.FILE && wasWritten());
    }

    public boolean wasWritten() {
      if (written == null) {
        written =
            saw(Inotify.MODIFY)
                || after.size() != before.size()
                || (after.modified() != before.modified() && !saw(Inotify.ATTRIB))
                || contentDiffers();
      }
      return written;
    }

    private boolean contentDiffers() {
      byte[] content = events.lost() || saw(Inotify.OPEN) ? Fs.content(path) : null;
      return content != null && !Arrays.equals(content, file.item().content());
    }

    /**
     * Say whether its content or its listing was read. Setting the times changes the access time
     * too.
     */
    public boolean wasRead() {
      return saw(Inotify.ACCESS)
          || (isSameFile() && !saw(Inotify.ATTRIB) && after.accessed() != before.accessed());
    }

    public boolean ownershipChanged() {
      return before.mode() != after.mode()
          || before.owner() != after.owner()
          || before.group() != after.group();
    }
  }

  private final Map<String, Compared> files = new LinkedHashMap<>();
  private final Map<Decoys.Use, List<Compared>> byUse = new EnumMap<>(Decoys.Use.class);
  private final Map<Long, Integer> silentUses = new HashMap<>();
  private final Set<String> attackers;
  private final Inotify.Events events;

  DecoyStates(Map<String, Decoys.Watched> watched, Set<String> attackers, Inotify.Events events) {
    this.attackers = attackers;
    this.events = events;
    // All states are taken now, since looking into a file changes its access time.
    watched.forEach(
        (path, file) -> {
          Compared parent = files.get(Paths.parent(path));
          Compared compared =
              new Compared(
                  path,
                  file,
                  parent == null || parent.after.isDirectory() ? Fs.lstat(path) : Stat.MISSING);
          files.put(path, compared);
          byUse.computeIfAbsent(file.use(), use -> new ArrayList<>()).add(compared);
        });
  }

  /** Take further events, by inode, for the uses of which the kernel reports none. */
  public void count(Map<Long, Integer> uses) {
    silentUses.putAll(uses);
  }

  public List<Compared> usedAs(Decoys.Use use) {
    return byUse.getOrDefault(use, List.of());
  }

  /** List the paths that were made or written directly in the directories of one use. */
  public List<String> arrivedIn(Decoys.Use use) {
    List<String> paths = new ArrayList<>();
    events
        .masks()
        .forEach(
            (path, mask) -> {
              Compared parent =
                  (mask & (Inotify.ARRIVED | Inotify.MODIFY)) == 0
                      ? null
                      : files.get(Paths.parent(path));
              if (parent != null && parent.file.use() == use) {
                paths.add(path);
              }
            });
    return paths;
  }

  /** Say whether a file or listing was read, where no decoy lies but a watch does. */
  public boolean sawRead(String path) {
    return events.saw(path, Inotify.ACCESS);
  }

  /** Say whether the attacker put this path there. */
  public boolean isAttackers(String path) {
    return files.containsKey(path) || attackers.contains(path);
  }

  /** Say whether the kernel dropped events. */
  public boolean lostEvents() {
    return events.lost();
  }
}
