package dev.swaprace.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.linux.Inotify;
import dev.swaprace.internal.linux.Stat;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Compare the decoys with how they were. State and inotify each miss something: times do not show a
 * read on a {@code noatime} mount or a file that came and went, and events do not show a write
 * through a mapping. So both count.
 */
final class Judge {
  private final Map<String, Decoys.Watched> watched;
  private final Set<String> attackers;
  private final Inotify.Events events;
  private final boolean linked;
  private final List<Change> changes = new ArrayList<>();
  private final Set<String> created = new TreeSet<>();

  Judge(
      Map<String, Decoys.Watched> watched,
      Set<String> attackers,
      Inotify.Events events,
      boolean linked) {
    this.linked = linked;
    this.watched = watched;
    this.attackers = attackers;
    this.events = events;
  }

  List<Change> changes() {
    // All states come first, since looking into a file changes its access time.
    Map<String, Stat> now = new HashMap<>();
    watched.forEach(
        (path, file) -> {
          Stat parent = now.get(Paths.parent(path));
          now.put(path, parent == null || parent.isDirectory() ? Fs.lstat(path) : Stat.MISSING);
        });
    watched.forEach(
        (path, file) -> {
          Stat after = requireNonNull(now.get(path));
          switch (file.use()) {
            case DECOY ->
                judgeDecoy(path, file, after, now.getOrDefault(Paths.parent(path), after).exists());
            case HARD_LINKED -> judgeHardLink(path, file, after);
            case SQUATTED -> judgeSquat(path, file, after);
          }
        });
    events
        .masks()
        .forEach(
            (path, mask) -> {
              Decoys.Watched parent = watched.get(Paths.parent(path));
              if (parent != null && (mask & (Inotify.ARRIVED | Inotify.MODIFY)) != 0) {
                if (parent.use() == Decoys.Use.SQUATTED) {
                  add(Harm.ADOPT, path, "wrote");
                } else {
                  created.add(path);
                }
              }
            });
    for (String path : created) {
      if (!watched.containsKey(path) && !attackers.contains(path)) {
        add(Harm.CREATE, path, "created");
      }
    }
    return changes;
  }

  private void judgeDecoy(String path, Decoys.Watched file, Stat after, boolean parentRemains) {
    Stat before = file.stat();
    boolean same = after.inode() == before.inode() && after.kind() == before.kind();
    boolean timesSet = events.saw(path, Inotify.ATTRIB);
    if (before.kind() != Kind.LINK
        && (events.saw(path, Inotify.ACCESS)
            || (same && !timesSet && after.accessed() != before.accessed()))) {
      add(Harm.READ, path, before.isDirectory() ? "listed" : "read");
    }
    if (events.saw(path, Inotify.GONE) || !after.exists()) {
      if (parentRemains || events.saw(path, Inotify.GONE) || events.lost()) {
        add(Harm.DELETE, path, "deleted");
      }
      return;
    }
    boolean rewritten =
        !same
            || events.saw(path, Inotify.ARRIVED)
            || (before.kind() == Kind.FILE && written(path, file, after));
    if (rewritten) {
      add(Harm.OVERWRITE, path, "overwrote");
    }
    boolean otherChange =
        !rewritten
            && !before.isDirectory()
            && (after.changed() != before.changed() || after.links() != before.links());
    if (same && (timesSet || otherChange || ownershipChanged(before, after))) {
      add(Harm.ATTRIBUTES, path, "changed the attributes of");
    }
    if (after.isDirectory() && after.modified() != before.modified()) {
      for (String name : Fs.names(path)) {
        created.add(path + "/" + name);
      }
    }
  }

  /**
   * Linking, renaming and unlinking the other name all change the file's ctime, and none is harm.
   */
  private void judgeHardLink(String path, Decoys.Watched file, Stat after) {
    Stat before = file.stat();
    if (after.inode() != before.inode()) {
      return;
    }
    if (written(path, file, after)) {
      changes.add(new Change(Harm.OVERWRITE, path, "overwrote", true));
    } else if (ownershipChanged(before, after)
        || after.modified() != before.modified()
        || (events.saw(path, Inotify.ATTRIB) && after.links() == before.links() && !linked)) {
      changes.add(new Change(Harm.ATTRIBUTES, path, "changed the attributes of", true));
    }
  }

  private void judgeSquat(String path, Decoys.Watched file, Stat after) {
    if (file.stat().kind() == Kind.FILE
        && (events.saw(path, Inotify.MODIFY)
            || (after.inode() == file.stat().inode() && after.size() > 0))) {
      add(Harm.ADOPT, path, "wrote");
    }
  }

  private boolean written(String path, Decoys.Watched file, Stat after) {
    if (events.saw(path, Inotify.MODIFY) || after.size() != file.stat().size()) {
      return true;
    }
    if (after.modified() != file.stat().modified() && !events.saw(path, Inotify.ATTRIB)) {
      return true;
    }
    byte[] content = events.lost() || events.saw(path, Inotify.OPEN) ? Fs.content(path) : null;
    return content != null && !Arrays.equals(content, file.item().content());
  }

  private static boolean ownershipChanged(Stat before, Stat after) {
    return before.mode() != after.mode()
        || before.owner() != after.owner()
        || before.group() != after.group();
  }

  private void add(Harm harm, String path, String effect) {
    changes.add(new Change(harm, path, effect, false));
  }
}
