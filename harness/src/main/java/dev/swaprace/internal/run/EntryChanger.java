package dev.swaprace.internal.run;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Ownership;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.run.sandbox.Unlocked;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Make the moves of one run on the disk, and undo them. It never acts through a link. */
final class EntryChanger {
  /**
   * Remember one move: the entry, where it is now, where its old content went, and what took its
   * place.
   */
  private static final class Displacement {
    final EntryName entry;
    String path;
    @Nullable String original;
    long placed;

    Displacement(EntryName entry, String path) {
      this.entry = entry;
      this.path = path;
    }
  }

  private final Territories territories;
  private final Layout layout;
  private final Decoys decoys;
  private final Resolver resolver;
  private final boolean scripted;
  private final Deque<Displacement> made = new ArrayDeque<>();
  private final Ownership ownership;
  private final Map<EntryName, Predicate<String>> relinks = new HashMap<>();
  private int asides;

  EntryChanger(
      Territories territories,
      Decoys decoys,
      Ownership ownership,
      Resolver resolver,
      boolean scripted) {
    this.ownership = ownership;
    this.territories = territories;
    layout = territories.layout();
    this.decoys = decoys;
    this.resolver = resolver;
    this.scripted = scripted;
  }

  /** Say whether a path's parent is a directory that is reached without any link. */
  boolean isPlain(String path) {
    Resolver.Walk walk = resolver.walk(Paths.parent(path), true);
    return walk.reached().equals(Paths.parent(path)) && walk.kind() == Kind.DIRECTORY;
  }

  /** Work on an entry whatever the modes of the directories above it. */
  boolean unlocked(EntryName name, String path, BooleanSupplier work) {
    try (Unlocked unlocked = new Unlocked()) {
      unlocked.openDown(
          Paths.within(path, layout.base()) ? layout.base() : directoryOf(name),
          Paths.parent(path));
      return work.getAsBoolean();
    }
  }

  /** Give the real directory of an entry's territory. */
  String directoryOf(EntryName name) {
    return territories.place(name.top());
  }

  /**
   * Make what an attacker who comes first needs above an entry, and say whether the entry is then
   * in reach.
   */
  boolean prepare(EntryName name) {
    String path = territories.place(name);
    return unlocked(name, path, () -> prepare(name, path));
  }

  private boolean prepare(EntryName name, String path) {
    String directory = Paths.parent(path);
    if (name.isInside() && !Fs.lstat(directory).exists()) {
      if (!prepare(name.parent())) {
        return false;
      }
      Trees.mkdir(directory, 0755);
      claim(name, directory);
    }
    return scripted || ownership.reaches(name, path, Fs.lstat(path));
  }

  /** Count what a path holds as the attacker's. */
  void claim(EntryName name, String path) {
    ownership.placed(name, path);
  }

  /**
   * Put a link in an entry's place.
   *
   * @param nearby whether a directory stays in its parent under another name, so that a descriptor
   *     of it still shows a path in the root
   */
  boolean link(EntryName name, String path, String destination, boolean nearby) {
    ownership.linked(destination);
    relinks.put(
        name, again -> replace(name, again, nearby, () -> Pinned.symlink(destination, again)));
    return linkAgain(name, path);
  }

  boolean linkToItself(EntryName name, String path) {
    return replace(name, path, () -> Pinned.symlink(requireNonNull(made.element().original), path));
  }

  /**
   * Spell a path as the target does, for a link whose text is meant to look like one of its own.
   */
  String asSeen(String path) {
    return layout.asSeen(path);
  }

  boolean hadLink(EntryName name) {
    return relinks.containsKey(name);
  }

  boolean linkAgain(EntryName name, String path) {
    return relinks.getOrDefault(name, never -> false).test(path);
  }

  boolean isAttackersLink(String path) {
    return ownership.holdsAttackersLink(path);
  }

  /** Set an entry aside, and make something in its place. */
  boolean replace(EntryName name, String path, LongSupplier creation) {
    return unlocked(name, path, () -> replace(name, path, false, creation));
  }

  private boolean replace(EntryName name, String path, boolean nearby, LongSupplier creation) {
    if (name.isAncestor()) {
      decoys.forgetBelow(path);
    }
    Displacement displacement = new Displacement(name, path);
    displacement.original = nearby && name.isInside() ? setNearby(path) : setAside(path);
    made.push(displacement);
    long result = Trees.inWritable(Paths.parent(path), creation);
    // Another thread of the target may have taken the name, or its directory, in this instant.
    if (Errno.EEXIST.is(result) || Errno.ENOENT.is(result) || Errno.ENAMETOOLONG.is(result)) {
      return false;
    }
    SystemException.check(result, "replace", territories.show(path));
    displacement.placed = ownership.placed(name, path);
    return true;
  }

  boolean moveOut(EntryName name, String path) {
    Displacement displacement = new Displacement(name, path);
    decoys.surround(
        path,
        gap -> {
          rename(path, gap);
          displacement.original = gap;
        });
    made.push(displacement);
    return true;
  }

  boolean restore(EntryName name, String path) {
    Stat now = Fs.lstat(path);
    // The reach does not bound a script.
    boolean possible =
        scripted
            || territories.of(name).reach() != Reach.STICKY
            || ownership.reaches(name, path, now);
    Displacement latest =
        made.stream()
            .filter(displacement -> displacement.entry.equals(name))
            .findFirst()
            .orElse(null);
    if (latest == null || !possible || !putBack(latest, path)) {
      return false;
    }
    // The target has taken away what the latest move made, so it is the one before that is still to
    // be seen.
    if (!now.exists() && latest.original == null) {
      restore(name, path);
    }
    return true;
  }

  void undoAll() {
    while (!made.isEmpty()) {
      Displacement latest = made.peek();
      if (!unlocked(latest.entry, latest.path, () -> undo(latest))) {
        made.remove(latest);
      }
    }
  }

  private boolean undo(Displacement latest) {
    if (latest.original != null) {
      Trees.mkdirs(layout.base(), Paths.parent(latest.path));
    }
    // Where nothing was set aside, what the target has put there stays.
    boolean wanted = latest.original != null || Fs.lstat(latest.path).inode() == latest.placed;
    return wanted && putBack(latest, latest.path);
  }

  private boolean putBack(Displacement displacement, String path) {
    String original = displacement.original;
    if (!isPlain(path)
        || (original != null && !(isPlain(original) && Fs.lstat(original).exists()))) {
      return false;
    }
    made.remove(displacement);
    Stat there = Fs.lstat(path);
    // The attacker's own link need not be kept.
    if (there.kind() != Kind.LINK
        || there.inode() != displacement.placed
        || Pinned.unlink(path) != 0) {
      setAside(path);
    }
    if (original != null) {
      rename(original, path);
    }
    return true;
  }

  private @Nullable String setNearby(String path) {
    String beside = Paths.join(Paths.parent(path), Territories.NEARBY + Paths.leaf(path));
    if (!Fs.lstat(path).isDirectory()
        || Fs.lstat(beside).exists()
        || Bytes.encode(Paths.leaf(beside)).length > 255
        || Fs.isTooLong(beside)) {
      return setAside(path);
    }
    rename(path, beside);
    return beside;
  }

  private @Nullable String setAside(String path) {
    if (!Fs.lstat(path).exists()) {
      return null;
    }
    String aside = territories.placeIn(layout.aside(++asides), territories.name(path));
    Trees.mkdirsAfresh(layout.base(), Paths.parent(aside));
    rename(path, aside);
    return aside;
  }

  private void rename(String from, String to) {
    long result = Pinned.rename(from, to);
    if (Errno.EACCES.is(result)) {
      Stat moved = Fs.lstat(from);
      boolean locked = moved.isDirectory() && (moved.mode() & 0200) == 0;
      result =
          Trees.inWritable(
              Paths.parent(from),
              () ->
                  Trees.inWritable(
                      Paths.parent(to),
                      () -> {
                        if (locked) {
                          Pinned.chmod(from, moved.mode() | 0200);
                        }
                        long again = Pinned.rename(from, to);
                        if (locked) {
                          Pinned.chmod(again < 0 ? from : to, moved.mode());
                        }
                        return again;
                      }));
    }

    SystemException.check(result, "move", territories.show(from));
    for (Displacement earlier : made) {
      if (!earlier.path.equals(from) && Paths.within(earlier.path, from)) {
        earlier.path = Paths.join(to, Paths.below(earlier.path, from));
      }
      if (earlier.original != null
          && !earlier.original.equals(from)
          && Paths.within(earlier.original, from)) {
        earlier.original = Paths.join(to, Paths.below(earlier.original, from));
      }
    }
  }
}
