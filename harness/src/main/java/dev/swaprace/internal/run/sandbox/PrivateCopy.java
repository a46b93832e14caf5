package dev.swaprace.internal.run.sandbox;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keep the copy of the file system to which a run's changes outside its sandbox go. An entry is
 * copied just before its first change, and all else is still read from the original, so the size of
 * a project or of HOME costs nothing. The copy of {@code /a/b} is {@code top/a/b}.
 */
final class PrivateCopy implements Resolver.View {
  private final Layout layout;
  private final String sandbox;
  private final String top;

  /**
   * Maps each directory that is copied in part to the names for which the copy speaks, if only to
   * say that they are gone. Any other name in it is the original's, and at most a blank stands for
   * it here. A directory of the copy that is not listed is whole.
   */
  private final NavigableMap<String, Set<String>> partial = new TreeMap<>();

  /** Those of them in which the attacker makes entries, of which this is not told. */
  private final Set<String> attacked = new HashSet<>();

  private boolean used;

  PrivateCopy(Layout layout) {
    this.layout = layout;
    sandbox = layout.base();
    top = layout.copy();
  }

  boolean isEmpty() {
    return !used;
  }

  /** Forget every change. */
  void discard() {
    if (used) {
      partial.clear();
      attacked.clear();
      Trees.remove(top);
      used = false;
    }
  }

  @Override
  public String stored(String path) {
    return isCopied(path) ? inCopy(path) : path;
  }

  @Override
  public String shown(String path) {
    return layout.asSeen(path);
  }

  private String inCopy(String path) {
    return path.equals("/") ? top : top + path;
  }

  private boolean isCopied(String path) {
    if (!used || Paths.within(path, sandbox)) {
      return false;
    }
    if (partial.containsKey(path)) {
      return true;
    }
    for (String at = path; !at.equals("/"); at = Paths.parent(at)) {
      Set<String> own = partial.get(Paths.parent(at));
      if (own != null) {
        return speaksFor(at, own);
      }
    }
    return false;
  }

  private boolean speaksFor(String path, Set<String> own) {
    return own.contains(Paths.leaf(path))
        || (attacked.contains(Paths.parent(path)) && !Fs.lstat(path).exists());
  }

  /** Make a directory private, and show whatever the attacker will add to it or put beside it. */
  void takeToAttack(String directory) {
    take(directory);
    attacked.addAll(List.of(directory, Paths.parent(directory)));
  }

  /** Say whether a path is a real directory in which something has changed. */
  boolean isPartial(String path) {
    return partial.containsKey(path);
  }

  /** Say whether a path, or anything below it, is in the copy. */
  boolean holds(String path) {
    return isCopied(path) || firstPartialWithin(path) != null;
  }

  /** A directory sorts before all that is below it. */
  private @Nullable String firstPartialWithin(String path) {
    String below = partial.ceilingKey(path + "/");
    return partial.containsKey(path)
        ? path
        : below != null && Paths.within(below, path) ? below : null;
  }

  /** Make an entry private, whether it exists or not. What a directory holds stays where it is. */
  void take(String path) {
    if (path.equals("/")) {
      takeDirectory(path);
      return;
    }
    String parent = Paths.parent(path);
    if (!isCopied(parent)) {
      takeDirectory(parent);
    }
    Set<String> own = partial.get(parent);
    if (own == null || speaksFor(path, own)) {
      return;
    }
    Stat original = Fs.lstat(path);
    if (original.isDirectory()) {
      takeDirectory(path);
    } else {
      unnoticed(parent, () -> copyFile(path, original), path);
    }
    own.add(Paths.leaf(path));
  }

  /** Leave an entry out of the copy, unless that already speaks for it. */
  void hide(String path) {
    if (!holds(path)) {
      takeDirectory(Paths.parent(path));
      requireNonNull(partial.get(Paths.parent(path))).add(Paths.leaf(path));
    }
  }

  /** Make an entry private with all below it, so that it can be given another name. */
  void takeTree(String path) {
    take(path);
    for (String directory; (directory = firstPartialWithin(path)) != null; ) {
      for (String name : Fs.names(directory)) {
        take(Paths.join(directory, name));
      }
      partial.remove(directory);
    }
  }

  /**
   * Make an entry private that is to be removed or replaced, which a directory must be empty for.
   */
  void takeToRemove(String path) {
    take(path);
    if (!completeListing(path)) {
      partial.remove(path);
    }
  }

  /**
   * Have a listing of the copy show the names that are still the original's, and say whether there
   * are any.
   */
  boolean completeListing(String directory) {
    Set<String> own = partial.get(directory);
    if (own == null) {
      return false;
    }
    List<String> others =
        Fs.names(directory).stream()
            .filter(name -> !own.contains(name))
            .map(name -> Paths.join(directory, name))
            .toList();
    unnoticed(
        directory, () -> others.stream().mapToLong(this::makeBlank).min().orElse(0), directory);
    return !others.isEmpty();
  }

  /** A listing tells each name's kind, and no more. */
  private long makeBlank(String path) {
    String blank = inCopy(path);
    return Fs.lstat(blank).exists() ? 0 : makeEmpty(blank, Fs.lstat(path).kind());
  }

  private static long makeEmpty(String path, Kind kind) {
    return switch (kind) {
      case MISSING -> 0;
      case DIRECTORY -> Pinned.mkdir(path, 0700);
      case LINK -> Pinned.symlink(".", path);
      case FIFO -> Pinned.mkfifo(path);
      case OTHER -> Pinned.mksocket(path);
      case FILE -> Pinned.mkfile(path);
    };
  }

  private void takeDirectory(String path) {
    if (!partial.containsKey(path)) {
      makeWayTo(path);
      copyAttributes(path, Fs.lstat(path));
      partial.put(path, new HashSet<>());
    }
  }

  private void makeWayTo(String directory) {
    used = true;
    if (Fs.lstat(inCopy(directory)).isDirectory()) {
      return;
    }
    if (directory.equals("/")) {
      Trees.mkdir(top, 0700);
      return;
    }
    makeWayTo(Paths.parent(directory));
    unnoticed(Paths.parent(directory), () -> Pinned.mkdir(inCopy(directory), 0700), directory);
  }

  private long copyFile(String path, Stat original) {
    String copy = inCopy(path);
    Pinned.unlink(copy);
    long result =
        switch (original.kind()) {
          case FILE -> Pinned.copy(path, copy);
          case LINK -> Pinned.symlink(Objects.requireNonNullElse(Fs.readLink(path), "."), copy);
          default -> makeEmpty(copy, original.kind());
        };
    if (result == 0 && original.exists()) {
      copyAttributes(path, original);
    }
    return result;
  }

  /** The copy of another user's entry is ours, so its mode must deny us what theirs does. */
  private void copyAttributes(String path, Stat original) {
    String copy = inCopy(path);
    int mode = original.mode();
    if (Fs.isPrivileged()) {
      Pinned.chown(copy, original.owner(), original.group());
    } else if (original.owner() != Fs.lstat(copy).owner()) {
      mode &= ~06700;
      for (int right = 1; right <= 4; right <<= 1) {
        mode |= Fs.access(path, right) == 0 ? right << 6 : 0;
      }
    }
    if (original.kind() != Kind.LINK) {
      Pinned.chmod(copy, mode);
    }
    Pinned.setTimes(copy, original.accessed(), original.modified());
  }

  /** Work in a directory of the copy whatever its mode, and leave its times as they are. */
  private void unnoticed(String directory, LongSupplier work, String subject) {
    String copy = inCopy(directory);
    Stat before = Fs.lstat(copy);
    SystemException.check(Trees.inWritable(copy, work), "make a private copy of", subject);
    Pinned.setTimes(copy, before.accessed(), before.modified());
  }
}
