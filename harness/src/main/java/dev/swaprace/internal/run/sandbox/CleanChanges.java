package dev.swaprace.internal.run.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Landlock;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Remember what the clean runs of a scenario did outside their sandboxes. */
final class CleanChanges {
  private static final int MAX_NOTES = 3;

  /** What Landlock must allow in a directory for a change in it. It does not see the others. */
  private static final Map<Operation, Long> RIGHTS =
      Map.of(
          Operation.OPEN, Landlock.WRITE | Landlock.MAKE_FILE,
          Operation.TRUNCATE, Landlock.WRITE,
          Operation.MKDIR, Landlock.MAKE_DIRECTORY,
          Operation.UNLINK, Landlock.REMOVE_FILE,
          Operation.RMDIR, Landlock.REMOVE_DIRECTORY,
          Operation.RENAME, Landlock.ALL,
          Operation.LINK, Landlock.ALL,
          Operation.SYMLINK, Landlock.ALL,
          Operation.MKNOD, Landlock.ALL,
          Operation.BIND, Landlock.ALL);

  private final long start = TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis());
  private final Set<Change> made = new HashSet<>();
  private final Map<String, Stat> before = new HashMap<>();
  private final Set<String> createdIn = new HashSet<>();
  private final Set<String> usual = new HashSet<>();
  private final Set<String> noted = new HashSet<>();
  private @Nullable Set<Change> repeatable;

  /** Learn of a change that a clean run is about to make for real. */
  synchronized void add(Change change) {
    made.add(change);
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
    return repeatable().contains(change);
  }

  /**
   * A file that the clean runs moved away and put back is not one that they changed, and a run that
   * is killed would not put it back.
   */
  private Set<Change> repeatable() {
    if (repeatable == null) {
      repeatable =
          made.stream()
              .filter(change -> change.paths().stream().noneMatch(this::isAsItWas))
              .collect(toSet());
    }
    return repeatable;
  }

  private boolean isAsItWas(String path) {
    Stat was = requireNonNull(before.get(path));
    Stat is = Fs.lstat(path);
    return was.exists()
        && was.kind() != Kind.FIFO
        && was.kind() != Kind.OTHER
        && was.inode() == is.inode()
        && was.mode() == is.mode()
        && was.owner() == is.owner()
        && was.size() == is.size()
        && was.modified() == is.modified();
  }

  /**
   * Have the kernel allow them. Its rules go by directories that exist, so they are wider than
   * {@link #mayRepeat}.
   */
  synchronized void allowIn(Landlock rules) {
    Map<String, Long> directories = new HashMap<>();
    for (Change change : repeatable()) {
      Long rights = RIGHTS.get(change.operation());
      for (String path : rights == null ? List.<String>of() : change.paths()) {
        String directory = Paths.parent(path);
        while (!directory.equals("/") && !isLasting(directory)) {
          directory = Paths.parent(directory);
        }
        directories.merge(directory, rights, (a, b) -> a | b);
      }
    }
    directories.forEach(rules::allow);
  }

  private boolean isLasting(String directory) {
    Stat now = Fs.lstat(directory);
    return now.isDirectory() && (!before.containsKey(directory) || isAsItWas(directory));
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
