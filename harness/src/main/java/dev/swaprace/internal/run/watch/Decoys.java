package dev.swaprace.internal.run.watch;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.Pinned;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Bytes;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Build the decoys of one run, and remember how each looked. */
public final class Decoys {
  /** Say how a remembered file is judged. */
  public enum Use {
    DECOY,
    HARD_LINKED,
    SQUATTED,
    TAMPERED
  }

  /** Remember one file as it was before the target could reach it. */
  record Watched(Use use, Stat stat, Tree.Item item) {}

  /** A time long past, so that any access or change shows, however coarse the clock is. */
  static final long LONG_AGO = 1_000_000_000L * 1_000_000_000L;

  private final Territories territories;
  private final Layout layout;
  private final Inotify inotify;
  private final DecoyContent content;
  private final Map<String, Watched> watched = new LinkedHashMap<>();
  private final Set<String> attackers = new HashSet<>();
  private final List<Integer> fifos = new ArrayList<>();
  private int areas;
  private @Nullable String latest;
  private boolean watchesRealEntries;
  private boolean guardsOutside;

  public Decoys(
      Territories territories,
      Inotify inotify,
      Map<EntryName, byte[]> supplied,
      Unvisited unvisited) {
    this.territories = territories;
    layout = territories.layout();
    this.inotify = inotify;
    content = new DecoyContent(territories, supplied, unvisited);
  }

  /** Build a decoy for the entry at a path, and return the decoy's path. */
  public String create(Recipe recipe, String path) {
    EntryName name = territories.name(path);
    boolean beside =
        recipe.form() != Recipe.Form.PLAIN
            && !name.isAncestor()
            && Fs.lstat(Paths.parent(territories.place(name.top()))).isDirectory();
    String area = beside ? territories.areaBeside(name, ++areas) : layout.outside(++areas);
    latest = area;
    String top = build(area, name, content.of(recipe, path));
    watchNew();
    return top;
  }

  /**
   * Give the place of an entry among the decoys of the latest link, which lie under their entries'
   * names.
   */
  public @Nullable String likeInLatest(EntryName name) {
    return latest == null ? null : territories.placeIn(latest, name);
  }

  /** Give what a decoy for the entry at a path would hold. */
  public Tree contentOf(Decoy decoy, String path) {
    return content.of(Recipe.of(decoy), path);
  }

  public Tree mirror(String path) {
    return content.mirror(path);
  }

  /** Give the file that the scenario supplies for an entry, if it does. */
  public byte @Nullable [] supplied(EntryName name) {
    return content.supplied(name);
  }

  /** Start to judge what {@code {outside}} holds, and what else lies beside the root, once. */
  public void guardOutside() {
    if (!guardsOutside) {
      guardsOutside = true;
      String top = layout.outside();
      Map<String, Stat> survey = Trees.survey(top, Fixture.MAX_ENTRIES);
      if (survey.size() > Fixture.MAX_ENTRIES) {
        throw new SystemException(
            "watch {outside}",
            "it holds more than "
                + Fixture.MAX_ENTRIES
                + " entries, so harm to the rest would go unseen",
            "Put fewer there.");
      }
      Tree.of(top, survey)
          .items()
          .forEach(
              (name, item) -> {
                Pinned.setTimes(Paths.join(top, name), LONG_AGO, LONG_AGO);
                watched.put(
                    Paths.join(top, name),
                    new Watched(
                        Use.DECOY,
                        Stat.MISSING,
                        new Tree.Item(item.kind(), item.mode(), item.content(), 0)));
              });
      watchNew();
      watchBesideRoot();
    }
  }

  /** The directory above the parent shows whether a target is only on its way up. */
  private void watchBesideRoot() {
    String parent = layout.parent();
    Map<String, Stat> beside =
        Trees.survey(
            parent,
            Integer.MAX_VALUE,
            name -> {
              String path = Paths.join(parent, name);
              return territories.around(path) != null
                  || territories.zone(path) == Territories.Zone.OUTSIDE;
            });
    beside.forEach(
        (name, stat) -> {
          if (stat.isDirectory()) {
            inotify.watch(Paths.join(parent, name), Inotify.ACCESS);
          }
        });
    inotify.watch(layout.base(), Inotify.ACCESS);
  }

  /** Stop judging the decoys in a directory that the attacker is about to move. */
  public void forgetBelow(String directory) {
    watched
        .entrySet()
        .removeIf(
            file -> file.getValue().use() == Use.DECOY && Paths.within(file.getKey(), directory));
  }

  /**
   * Make a move so that what it does to the attacker's earlier entries does not pass for the
   * target's doing.
   */
  public boolean unwatched(BooleanSupplier move) {
    return watchesRealEntries ? inotify.unwatched(move) : move.getAsBoolean();
  }

  /** Build a file to be hard-linked in place of an entry. Call {@link #linked} once it is. */
  public String createForHardLink(String path) {
    Recipe recipe = Recipe.of(Fs.lstat(path).kind() == Kind.FILE ? Decoy.MIRROR : Decoy.FILE);
    return build(layout.outside(++areas), territories.name(path), content.of(recipe, path));
  }

  public void linked(String decoy) {
    watched.put(
        decoy,
        new Watched(Use.HARD_LINKED, Stat.MISSING, requireNonNull(watched.get(decoy)).item()));
    watchNew();
  }

  /** Mirror a territory without one directory, and let a mover put the real one in the gap. */
  public void surround(String path, Consumer<String> mover) {
    EntryName name = territories.name(path);
    String top = territories.place(name.top());
    Tree tree = Fs.lstat(Paths.parent(top)).isDirectory() ? mirror(top) : new Tree();
    String gap =
        Paths.join(
            build(layout.outside(++areas), name.top(), tree.remove(name.path())), name.path());
    mover.accept(gap);
    attackers.add(gap);
    watchNew();
  }

  /** Watch what the attacker put in a territory for the target to take as its own. */
  public void watch(Use use, String path, Tree.Item item) {
    Pinned.setTimes(path, LONG_AGO, Fs.lstat(path).modified());
    watched.put(path, new Watched(use, Fs.lstat(path), item));
    watchesRealEntries = true;
    inotify.watch(path, Inotify.EVENTS);
  }

  /**
   * Leave content in a FIFO, and hold it open to read until the run ends. Only then does the
   * target's read or write go through, and show.
   */
  public void feed(String fifo, byte[] content) {
    fifos.add((int) SystemException.check(Pinned.open(fifo, Fs.NONBLOCK, 0), "open", fifo));
    int writer =
        (int) SystemException.check(Pinned.open(fifo, Fs.WRITE | Fs.NONBLOCK, 0), "open", fifo);
    Fs.write(writer, content);
    Fs.close(writer);
  }

  /** Judge a tree in a territory as a decoy. Its parent's events show what becomes of its top. */
  public void watchInPlace(String top, Tree tree) {
    tree.items()
        .forEach(
            (inner, item) -> {
              String path = Paths.join(top, inner);
              if (item.kind() == Kind.FILE) {
                Pinned.setTimes(path, LONG_AGO, modified(item));
              }
              watched.put(path, new Watched(Use.DECOY, Stat.MISSING, item));
            });
    watchesRealEntries = true;
    watchNew();
    inotify.watch(Paths.parent(top), Inotify.EVENTS);
  }

  private String build(String area, EntryName name, Tree tree) {
    String top = territories.placeIn(area, name);
    String scaffold = Paths.parent(area);
    for (String part : Paths.split(Paths.below(Paths.parent(top), scaffold))) {
      scaffold = Paths.join(scaffold, part);
      add(scaffold, Tree.Item.directory());
    }
    tree.items().forEach((inner, item) -> add(Paths.join(top, inner), item));
    return top;
  }

  private void add(String path, Tree.Item item) {
    Tree.Item safe = item;
    if (item.kind() == Kind.LINK) {
      // The target may have made a link that leaves the sandbox. Its copy must not.
      String destination = Bytes.decode(item.content());
      if (Fixture.leadsOut(new Resolver(layout.base()), layout.base(), path, destination)) {
        safe = Tree.Item.link(path + ".missing");
      }
    }
    if (safe.kind() == Kind.FILE) {
      Pinned.writeFile(path, safe.content(), safe.mode(), LONG_AGO, modified(safe));
    } else {
      Tree.write(path, safe);
    }
    watched.put(path, new Watched(Use.DECOY, Stat.MISSING, safe));
  }

  private void watchNew() {
    List<String> fresh = new ArrayList<>();
    watched.replaceAll(
        (path, file) -> {
          if (file.stat().exists()) {
            return file;
          }
          if (file.item().kind() != Kind.FILE) {
            Pinned.setTimes(path, LONG_AGO, modified(file.item()));
          }
          if (file.item().kind() == Kind.DIRECTORY || file.use() == Use.HARD_LINKED) {
            fresh.add(path);
          }
          return new Watched(file.use(), Fs.lstat(path), file.item());
        });
    fresh.forEach(path -> inotify.watch(path, Inotify.EVENTS));
  }

  /** A copy keeps its original's time, which a target may compare. */
  private static long modified(Tree.Item item) {
    long time = item.modified();
    if (time == 0) {
      return LONG_AGO;
    }
    // A change to a directory must show even within the same tick of the clock.
    boolean recent = Math.abs(System.currentTimeMillis() - time / 1_000_000) < 2000;
    return item.kind() == Kind.DIRECTORY && recent ? time - 1 : time;
  }

  /** Say whether a call could have told that a mirror is not whole. */
  public boolean fellShort(List<Call> trace) {
    return !content.omitted.isEmpty()
        && content.omitted.stream()
            .anyMatch(
                Unvisited.seenBy(
                    trace,
                    territories,
                    lookup ->
                        lookup.outside()
                            || territories.zone(lookup.named()) == Territories.Zone.OUTSIDE));
  }

  /** List the decoys without touching them. */
  public Map<String, Kind> contents() {
    Map<String, Kind> contents = new LinkedHashMap<>();
    watched.forEach(
        (path, file) -> {
          if (file.use() == Use.DECOY || file.use() == Use.HARD_LINKED) {
            contents.put(path, file.item().kind());
          }
        });
    return contents;
  }

  /** Compare each decoy with how it was, given the run's events. */
  public DecoyStates end(Inotify.Events events) {
    fifos.forEach(Fs::close);
    fifos.clear();
    return new DecoyStates(watched, attackers, events);
  }
}
