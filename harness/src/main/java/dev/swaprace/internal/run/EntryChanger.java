package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.LongSupplier;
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
  private final Set<Long> owned = new HashSet<>();

  /**
   * Under {@code sticky} all depends on whose an entry is, which is known by its inode. While these
   * hold it open, the number cannot pass to a file of the target's.
   */
  private final List<Integer> pins = new ArrayList<>();

  private int asides;

  EntryChanger(Territories territories, Decoys decoys, Resolver resolver, boolean scripted) {
    this.territories = territories;
    layout = territories.layout();
    this.decoys = decoys;
    this.resolver = resolver;
    this.scripted = scripted;
  }

  boolean owns(Stat stat) {
    return stat.exists() && owned.contains(stat.inode());
  }

  /** Say whether a path's parent is a directory that is reached without any link. */
  boolean isPlain(String path) {
    Resolver.Walk walk = resolver.walk(Paths.parent(path), true);
    return walk.reached().equals(Paths.parent(path)) && walk.kind() == Kind.DIRECTORY;
  }

  /** Give a move its entry, and hear of the errno that it chooses for the waiting call. */
  Entry entry(EntryName name, String path, Role role, IntConsumer failing) {
    return new Held(name, path, role, failing);
  }

  /** Let go of the inodes, once the target has ended. */
  void unpin() {
    pins.forEach(Fs::close);
    pins.clear();
  }

  void undoAll() {
    while (!made.isEmpty()) {
      Displacement latest = made.peek();
      if (latest.original != null) {
        Trees.mkdirs(layout.base(), Paths.parent(latest.path));
      }
      // Where nothing was set aside, what the target has put there stays.
      boolean wanted = latest.original != null || Fs.lstat(latest.path).inode() == latest.placed;
      if (!wanted || !putBack(latest, latest.path)) {
        made.remove(latest);
      }
    }
  }

  private boolean putBack(Displacement displacement, String path) {
    String original = displacement.original;
    if (!isPlain(path)
        || (original != null && !(isPlain(original) && Fs.lstat(original).exists()))) {
      return false;
    }
    made.remove(displacement);
    Stat there = Fs.lstat(path);
    // The attacker's own link need not be kept, but its inode number may then be given out again.
    if (there.kind() == Kind.LINK
        && there.inode() == displacement.placed
        && Pinned.unlink(path) == 0) {
      owned.remove(displacement.placed);
    } else {
      setAside(path);
    }
    if (original != null) {
      rename(original, path);
    }
    return true;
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
          inWritable(
              Paths.parent(from),
              () ->
                  inWritable(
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
    }
  }

  /** The reach says what the attacker can change, whatever modes the fixture has. */
  private static long inWritable(String directory, LongSupplier change) {
    int mode = Fs.lstat(directory).mode();
    if ((mode & 0300) == 0300) {
      return change.getAsLong();
    }
    Pinned.chmod(directory, mode | 0300);
    try {
      return change.getAsLong();
    } finally {
      Pinned.chmod(directory, mode);
    }
  }

  private final class Held implements Entry {
    private final EntryName name;
    private final IntConsumer failing;
    private final String path;
    private final Role role;

    Held(EntryName name, String path, Role role, IntConsumer failing) {
      this.failing = failing;
      this.name = name;
      this.path = path;
      this.role = role;
    }

    @Override
    public Path path() {
      return Path.of(path);
    }

    @Override
    public Kind kind() {
      return Fs.lstat(path).kind();
    }

    @Override
    public Role role() {
      return role;
    }

    @Override
    public boolean linkTo(Decoy decoy) {
      // The decoy comes first: a mirror must copy the entry before it is set aside.
      String destination = decoys.create(decoy, path);
      return replace(() -> Pinned.symlink(destination, path));
    }

    @Override
    public boolean hardLink() {
      if (kind() == Kind.DIRECTORY) {
        return false;
      }
      String decoy = decoys.createForHardLink(path);
      replace(() -> Pinned.link(decoy, path));
      decoys.linked(decoy);
      return true;
    }

    @Override
    public boolean replaceWith(Kind kind) {
      return switch (kind) {
        case MISSING -> kind() != Kind.MISSING && replace(() -> 0);
        case FIFO -> replace(() -> Pinned.mkfifo(path));
        case FILE -> place(Tree.Item.file(new byte[0]));
        case DIRECTORY -> place(Tree.Item.directory());
        default -> false;
      };
    }

    @Override
    public boolean squat(Kind kind) {
      if (kind() != Kind.MISSING) {
        return false;
      }
      Tree.Item item =
          kind == Kind.DIRECTORY
              ? new Tree.Item(kind, 0777, new byte[0], 0)
              : new Tree.Item(Kind.FILE, 0666, new byte[0], 0);
      place(item);
      decoys.squatted(path, item);
      return true;
    }

    @Override
    public boolean moveOut() {
      if (kind() != Kind.DIRECTORY || !name.isInside()) {
        return false;
      }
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

    @Override
    public boolean restore() {
      Stat now = Fs.lstat(path);
      boolean possible = !isSticky() || !now.exists() || owns(now);
      Displacement latest =
          made.stream()
              .filter(displacement -> displacement.entry.equals(name))
              .findFirst()
              .orElse(null);
      return latest != null && possible && putBack(latest, path);
    }

    @Override
    public boolean failCall(String errno) {
      failing.accept(Errno.named(errno).number);
      return true;
    }

    /** The reach does not bound a script. */
    private boolean isSticky() {
      return !scripted && territories.of(name).reach() == Reach.STICKY;
    }

    private boolean place(Tree.Item item) {
      return replace(
          () -> {
            Tree.write(path, item);
            return 0;
          });
    }

    private boolean replace(LongSupplier creation) {
      Displacement displacement = new Displacement(name, path);
      displacement.original = setAside(path);
      made.push(displacement);
      long result = inWritable(Paths.parent(path), creation);
      // Another thread of the target may have taken the name, or its directory, in this instant.
      if (Errno.EEXIST.is(result) || Errno.ENOENT.is(result) || Errno.ENAMETOOLONG.is(result)) {
        return false;
      }
      SystemException.check(result, "replace", territories.show(path));
      displacement.placed = Fs.lstat(path).inode();
      owned.add(displacement.placed);
      if (isSticky()) {
        pins.add(Fs.open(Fs.CWD, path, Fs.PATH | Fs.NOFOLLOW, 0));
      }
      return true;
    }
  }
}
