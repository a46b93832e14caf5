package dev.swaprace.internal.run.watch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Layout;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Errno;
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
import java.util.function.Consumer;

/** Build the decoys of one run, and remember how each looked. */
public final class Decoys {
  /** Say how a remembered file is judged. */
  public enum Use {
    DECOY,
    HARD_LINKED,
    SQUATTED
  }

  /** Remember one file as it was before the target could reach it. */
  record Watched(Use use, Stat stat, Tree.Item item) {}

  /** A time long past, so that any access or change shows, however coarse the clock is. */
  private static final long LONG_AGO = 1_000_000_000L * 1_000_000_000L;

  private static final byte[] BAIT = "decoy\n".getBytes(UTF_8);

  private final Territories territories;
  private final Layout layout;
  private final Inotify inotify;
  private final Map<EntryName, byte[]> supplied;
  private final Map<String, Watched> watched = new LinkedHashMap<>();
  private final Set<String> attackers = new HashSet<>();
  private int areas;

  public Decoys(Territories territories, Inotify inotify, Map<EntryName, byte[]> supplied) {
    this.territories = territories;
    layout = territories.layout();
    this.inotify = inotify;
    this.supplied = supplied;
  }

  /** Build a decoy for the entry at a path, and return the decoy's path. */
  public String create(Decoy decoy, String path) {
    EntryName name = territories.name(path);
    Tree tree =
        switch (decoy) {
          case MIRROR -> mirror(path);
          case EMPTY -> new Tree().put(".", Tree.Item.directory());
          case FILE -> new Tree().put(".", Tree.Item.file(BAIT));
          case DANGLING -> new Tree();
          case SUPPLIED -> overlay(mirror(path), name);
          case FILLED -> fill(mirror(path));
        };
    String top = build(name, tree);
    watchNew();
    return top;
  }

  /** Build a file to be hard-linked in place of an entry. Call {@link #linked} once it is. */
  public String createForHardLink(String path) {
    Tree tree =
        Fs.lstat(path).kind() == Kind.FILE
            ? mirror(path)
            : new Tree().put(".", Tree.Item.file(BAIT));
    return build(territories.name(path), tree);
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
    tree.put(name.path(), Tree.Item.file(BAIT)).items().remove(name.path());
    String gap = Paths.join(build(name.top(), tree), name.path());
    mover.accept(gap);
    attackers.add(gap);
    watchNew();
  }

  /** Watch what the attacker put at a free name. */
  public void squatted(String path, Tree.Item item) {
    watched.put(path, new Watched(Use.SQUATTED, Fs.lstat(path), item));
    inotify.watch(path, Inotify.EVENTS);
  }

  private Tree mirror(String path) {
    String source = path;
    if (Fs.lstat(path).kind() == Kind.LINK) {
      source = new Resolver(layout.base()).walk(path, true).reached();
      boolean followable =
          territories.zone(source) == Territories.Zone.REAL
              && Fs.lstat(source).exists()
              && Fs.lstat(source).kind() != Kind.LINK;
      if (!followable) {
        return new Tree().put(".", Tree.Item.file(BAIT));
      }
    }
    Map<String, Stat> survey = Trees.survey(source, 5 * Fixture.MAX_ENTRIES);
    long bytes = 0;
    for (Stat stat : survey.values()) {
      bytes += stat.size();
    }
    if (survey.size() > 5 * Fixture.MAX_ENTRIES || bytes > 8 * Fixture.MAX_BYTES) {
      throw new SystemException(
          "mirror " + territories.show(path) + ", which has grown too large", -Errno.ENOSPC.number);
    }
    return Tree.of(source, survey);
  }

  private static Tree fill(Tree tree) {
    tree.items()
        .replaceAll(
            (name, item) ->
                item.kind() == Kind.FILE && item.content().length == 0
                    ? new Tree.Item(Kind.FILE, item.mode(), BAIT, item.modified())
                    : item);
    return tree;
  }

  private Tree overlay(Tree tree, EntryName name) {
    supplied.forEach(
        (file, content) -> {
          if (name.holds(file)) {
            tree.put(
                Paths.below(territories.place(file), territories.place(name)),
                Tree.Item.file(content));
          }
        });
    return tree;
  }

  private String build(EntryName name, Tree tree) {
    String area = layout.outside(++areas);
    String top = territories.placeIn(area, name);
    String scaffold = layout.base();
    for (String part : Paths.split(Paths.below(Paths.parent(top), layout.base()))) {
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

  /** List the decoys without touching them. */
  public Map<String, Kind> contents() {
    Map<String, Kind> contents = new LinkedHashMap<>();
    watched.forEach(
        (path, file) -> {
          if (file.use() != Use.SQUATTED) {
            contents.put(path, file.item().kind());
          }
        });
    return contents;
  }

  /** End the watch, and compare each decoy with how it was. */
  public DecoyStates end() {
    return new DecoyStates(
        watched,
        attackers,
        watched.isEmpty() ? new Inotify.Events(Map.of(), false) : inotify.take());
  }
}
