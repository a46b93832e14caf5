package dev.swaprace.internal.run.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Remember what the clean runs of a scenario did outside their sandboxes. */
final class CleanChanges {
  private static final int MAX_NOTES = 3;

  private final long start = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
  private final Set<Change> made = new HashSet<>();
  private final Map<String, Stat> before = new HashMap<>();
  private final Set<String> createdIn = new HashSet<>();
  private final Set<String> usual = new HashSet<>();
  private final Set<String> noted = new HashSet<>();

  /** What came after the first run, which may also fill caches and make directories. */
  private final Set<Change> later = new HashSet<>();

  private final Set<String> inFirstRun = new HashSet<>();
  private int runs;
  private @Nullable Set<Change> repeatable;

  synchronized void nextRun() {
    runs++;
  }

  /** Learn of a change that a clean run is about to make for real. */
  synchronized void add(Change change) {
    made.add(change);
    if (runs > 1) {
      later.add(change);
    } else {
      inFirstRun.addAll(change.paths());
    }
    for (String path : change.paths()) {
      usual.add(path);
      if (!before.computeIfAbsent(path, Fs::lstat).exists()) {
        createdIn.add(Paths.parent(path));
        usual.add(Paths.parent(path));
      }
    }
  }

  synchronized boolean changedRealFiles() {
    return !made.isEmpty();
  }

  /** Say whether an attacked process may make a change for real. */
  synchronized boolean mayRepeat(Change change) {
    // A file that the runs made is theirs to set up in any way, as long as it keeps its name.
    return repeatable().contains(change)
        || (adjusts(change)
            && repeatable().stream().anyMatch(write -> write.paths().equals(change.paths())));
  }

  /**
   * An attacked run may stop anywhere, and what it does in the copy is lost. So it repeats only
   * writes that can lose nothing, and none at all if they may belong with other changes, as a
   * repository's log does with its objects.
   */
  private Set<Change> repeatable() {
    if (repeatable == null) {
      boolean standAlone =
          later.stream()
              .filter(this::lasts)
              .allMatch(change -> losesNothing(change) || adjusts(change));
      repeatable =
          made.stream()
              .filter(change -> standAlone && lasts(change) && losesNothing(change))
              .collect(toSet());
    }
    return repeatable;
  }

  private boolean adjusts(Change change) {
    Stat was = before.get(change.paths().get(0));
    return was != null
        && !was.exists()
        && (change.operation() == Operation.TRUNCATE || Request.setsAttributes(change.operation()));
  }

  private boolean losesNothing(Change change) {
    String path = change.paths().get(0);
    Stat was = requireNonNull(before.get(path));
    return change.operation() == Operation.OPEN
        && inFirstRun.contains(path)
        && (was.kind() != Kind.FILE || change.writing().equals(Set.of(Flag.APPEND)));
  }

  /** Say whether it has left a mark, unlike a temp file, or a file that was put back. */
  private boolean lasts(Change change) {
    return change.paths().stream()
        .anyMatch(
            path -> {
              Stat was = requireNonNull(before.get(path));
              Stat is = Fs.lstat(path);
              return was.inode() != is.inode()
                  || was.mode() != is.mode()
                  || was.size() != is.size()
                  || was.modified() != is.modified()
                  || (change.operation() == Operation.OPEN
                      && (is.kind() == Kind.FIFO || is.kind() == Kind.OTHER));
            });
  }

  /** Have the kernel allow them. A file that the runs make can be allowed only by its directory. */
  synchronized void allowIn(Landlock rules) {
    repeatable().stream()
        .map(change -> change.paths().get(0))
        .map(path -> requireNonNull(before.get(path)).exists() ? path : Paths.parent(path))
        .distinct()
        .forEach(path -> rules.allow(path, Landlock.WRITE | Landlock.MAKE_FILE));
  }

  /**
   * Say whether attacked code that has no private copy may make a change: one that a clean run
   * made, or one to the scenario's own scratch files, whose names differ from run to run.
   */
  synchronized boolean mayMakeInPlace(Change change, String tmp) {
    return made.contains(change) || change.paths().stream().allMatch(path -> isScratch(path, tmp));
  }

  private boolean isScratch(String path, String tmp) {
    boolean exists = Fs.lstat(path).exists();
    String parent = Paths.parent(path);
    if (!exists && (parent.equals(tmp) || createdIn.contains(parent))) {
      return true;
    }
    return Fs.born(exists ? path : parent) > start
        && (Paths.within(path, tmp)
            || createdIn.stream().anyMatch(directory -> Paths.within(path, directory)));
  }

  /** Learn of places at which a clean run was kept from the real thing. */
  synchronized void addUsual(Collection<String> places) {
    usual.addAll(places);
  }

  /** Say whether only an attack leads to a place, and there is still room for a note on it. */
  synchronized boolean deservesNote(String place) {
    return !usual.contains(place)
        && (noted.contains(place) || (noted.size() < MAX_NOTES && noted.add(place)));
  }
}
