package dev.swaprace.internal.run.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.linux.SystemException;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Work out what a decoy holds. */
final class DecoyContent {
  private static final byte[] BAIT = "decoy\n".getBytes(UTF_8);

  /** What is made up is private, since a target that checks modes wants no other. */
  private static final Tree.Item DIRECTORY = Tree.Item.directory().withMode(0700);

  private static final Tree.Item FILE = Tree.Item.file(BAIT).withMode(0600);
  private static final Tree.Item PROGRAM =
      Tree.Item.file("#!/bin/sh\n".getBytes(UTF_8)).withMode(0700);

  private final Territories territories;
  private final Map<EntryName, byte[]> supplied;
  private final Unvisited unvisited;

  /** What the mirrors of this run lack. */
  final Set<EntryName> omitted = new HashSet<>();

  DecoyContent(Territories territories, Map<EntryName, byte[]> supplied, Unvisited unvisited) {
    this.unvisited = unvisited;
    this.territories = territories;
    this.supplied = supplied;
  }

  /** Follow a recipe for the entry at a path. */
  Tree of(Recipe recipe, String path) {
    Tree tree =
        switch (recipe.base()) {
          case MIRROR -> mirror(path, this::omits);
          case EMPTY -> new Tree().put(".", DIRECTORY);
          case FILE -> new Tree().put(".", FILE);
          case DANGLING -> new Tree();
          case SUPPLIED -> overlay(mirror(path, this::omits), territories.name(path));
          case FILLED -> fill(mirror(path, this::omits));
        };
    recipe
        .fits()
        .forEach(
            (name, shape) -> {
              if (shape == Recipe.Shape.OLDER || shape == Recipe.Shape.NEWER) {
                age(tree, name, shape == Recipe.Shape.OLDER ? Decoys.LONG_AGO : soon());
                return;
              }
              tree.remove(name);
              if (shape != Recipe.Shape.MISSING) {
                tree.put(
                    name,
                    shape == Recipe.Shape.FILE
                        ? PROGRAM
                        : shape == Recipe.Shape.SOCKET ? Tree.Item.socket() : DIRECTORY);
              }
            });
    return tree;
  }

  byte @Nullable [] supplied(EntryName name) {
    return supplied.get(name);
  }

  private boolean omits(String path) {
    EntryName name = territories.name(path);
    if (unvisited.contains(name)) {
      omitted.add(name);
      return true;
    }
    return false;
  }

  Tree mirror(String path) {
    return mirror(path, inner -> false);
  }

  private Tree mirror(String path, Predicate<String> omits) {
    String source = path;
    if (Fs.lstat(path).kind() == Kind.LINK) {
      source = new Resolver(territories.layout().base()).walk(path, true).reached();
      boolean followable =
          territories.zone(source) == Territories.Zone.REAL
              && Fs.lstat(source).exists()
              && Fs.lstat(source).kind() != Kind.LINK;
      if (!followable) {
        return new Tree().put(".", FILE);
      }
    }
    String top = source;
    // Decoys lie beside the root, and so in its parent.
    Map<String, Stat> survey =
        Trees.survey(
            top,
            5 * Fixture.MAX_ENTRIES,
            name ->
                territories.zone(Paths.join(top, name)) == Territories.Zone.OUTSIDE
                    || (top.equals(path)
                        && !name.equals(".")
                        && omits.test(Paths.join(top, name))));
    long bytes = 0;
    for (Stat stat : survey.values()) {
      bytes += stat.size();
    }
    if (survey.size() > 5 * Fixture.MAX_ENTRIES || bytes > 8 * Fixture.MAX_BYTES) {
      throw new SystemException(
          "mirror " + territories.show(path) + ", which has grown too large", -Errno.ENOSPC.number);
    }
    return Tree.of(top, survey);
  }

  private static void age(Tree tree, String top, long time) {
    tree.items()
        .replaceAll(
            (name, item) ->
                Paths.within(name, top)
                    ? new Tree.Item(item.kind(), item.mode(), item.content(), time)
                    : item);
  }

  /** A target may compare whole seconds, and with a file that it has yet to write. */
  private static long soon() {
    return TimeUnit.MILLISECONDS.toNanos(System.currentTimeMillis()) + TimeUnit.MINUTES.toNanos(1);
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
}
