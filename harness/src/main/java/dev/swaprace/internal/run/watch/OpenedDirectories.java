package dev.swaprace.internal.run.watch;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.system.linux.Inotify;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Tell which directories a run opens without listing them or changing their attributes. */
final class OpenedDirectories {
  private static final int USES = Inotify.ACCESS | Inotify.ATTRIB;

  private final Inotify inotify;

  /** For each name, all that the events of its directory can be filed under. */
  private final Map<EntryName, Set<String>> labels = new HashMap<>();

  private final Set<EntryName> unwatched = new HashSet<>();
  private int opens;

  OpenedDirectories(Inotify inotify) {
    this.inotify = inotify;
  }

  void beforeOpen(EntryName name, String path) {
    Set<String> its = labels.computeIfAbsent(name, unused -> new HashSet<>());
    its.add(path);
    // A label that is no path keeps a new directory's events from all other readers.
    inotify
        .watchAlso(path, USES, "open " + opens++)
        .ifPresentOrElse(its::add, () -> unwatched.add(name));
  }

  Set<EntryName> unused(Inotify.Events events) {
    Set<EntryName> unused = new HashSet<>();
    labels.forEach(
        (name, its) -> {
          if (!unwatched.contains(name) && its.stream().noneMatch(each -> events.saw(each, USES))) {
            unused.add(name);
          }
        });
    return unused;
  }
}
