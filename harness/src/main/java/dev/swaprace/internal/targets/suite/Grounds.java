package dev.swaprace.internal.targets.suite;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.sandbox.Boundary;
import dev.swaprace.internal.run.sandbox.Ground;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.runner.TestProcess;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Choose the directories in which one episode is attacked, as they are when it starts, and bring
 * them into the sandbox.
 *
 * <p>A directory that was made in this run is attacked whole. So is a small one that the episode
 * names and works in. Of any other, such as HOME or the project's top, only the entries that the
 * episode names and the free names are: the rest may be large or private, or be the running code.
 */
final class Grounds {
  private static final int MAX_ENTRIES = 1000;
  private static final long MAX_BYTES = 16 << 20;

  /** The copy of a socket or a FIFO would not lead to whoever is at its other end. */
  private static final Set<Kind> REPLACEABLE = Set.of(Kind.MISSING, Kind.FILE, Kind.LINK);

  /** Hold the names in one shared directory that stand for a user's. */
  private static final class GivenNames {
    private final Set<String> names = ConcurrentHashMap.newKeySet();
    private final Set<String> stems = ConcurrentHashMap.newKeySet();

    /** Add one, and say whether it is the first. */
    boolean add(String name) {
      Names.stem(name).ifPresent(stems::add);
      return names.add(name) && names.size() == 1;
    }

    boolean holds(String name) {
      return names.contains(name) || stems.stream().anyMatch(name::contains);
    }
  }

  private final Boundary boundary;
  private final Options options;
  private final String workspace;
  private final String tmp;
  private final SetUp setUp;
  private final Visited visited;
  private final List<String> inUse;
  private final Set<String> whole = new LinkedHashSet<>();
  private final Set<String> partial = new TreeSet<>();

  private final Map<String, GivenNames> given = new HashMap<>();

  Grounds(Lane lane, TestCase test, SetUp setUp, Visited visited) {
    boundary = lane.boundary();
    options = lane.workspace().options();
    workspace = lane.workspace().directory();
    tmp = lane.layout().tmp();
    this.setUp = setUp;
    this.visited = visited;
    TestProcess process = test.process();
    inUse = new ArrayList<>(process.classPath());
    inUse.addAll(
        List.of(
            tmp,
            options.here(),
            process.directory(),
            test.file(),
            process.environment().getOrDefault("HOME", "")));
    setUp.outermost().stream()
        .filter(this::isPlainDirectory)
        .map(this::pastScratchFolders)
        .forEach(whole::add);
  }

  /** A folder such as {@code .tmp} stands for the temp directory, and the test's own lie in it. */
  private String pastScratchFolders(String directory) {
    List<String> names = Fs.names(boundary.stored(directory));
    if (Paths.within(directory, tmp) || isPrivate(directory) || names.size() != 1) {
      return directory;
    }
    String only = Paths.join(directory, names.get(0));
    String inner = look(only).isDirectory() ? pastScratchFolders(only) : directory;
    return isPrivate(inner) ? inner : directory;
  }

  private boolean isPrivate(String directory) {
    return (look(directory).mode() & 077) == 0;
  }

  /** Give the name in the temp directory that a path goes through, if nothing was set up there. */
  Optional<String> nameInTmp(String path) {
    return Optional.of(path)
        .filter(any -> Paths.within(path, tmp) && !path.equals(tmp) && !isInWhole(path))
        .map(any -> Paths.split(Paths.below(path, tmp)).get(0))
        .filter(name -> !setUp.isHolder(Paths.join(tmp, name)));
  }

  /** Say whether a path lies where nothing need be learnt of it to attack it. */
  boolean knows(String path) {
    return isInWhole(path) || (Paths.within(path, tmp) && !setUp.isHolder(nearest(path)));
  }

  /** List them, with the one that holds the episode's first call as the first. */
  List<Ground> expose(List<String> first) {
    visited.used.forEach(this::choose);
    List<Ground> grounds = new ArrayList<>();
    for (String directory : whole) {
      if (!isInWhole(Paths.parent(directory))) {
        grounds.add(
            new Ground(boundary.expose(directory, List.of(directory)), options.reach(), null));
      }
    }
    for (String directory : partial) {
      if (!isInWhole(directory) && !isInUsedDirectory(directory)) {
        grounds.addAll(inPart(directory));
      }
    }
    givenIn(tmp, tmp).ifPresent(grounds::add);
    List<String> stored = first.stream().map(boundary::stored).toList();
    grounds.stream()
        .filter(ground -> stored.stream().anyMatch(ground::contains))
        .max(Comparator.comparingInt(ground -> ground.directory().length()))
        .ifPresent(root -> Collections.rotate(grounds.subList(0, grounds.indexOf(root) + 1), 1));
    return grounds;
  }

  private void choose(String path) {
    String directory =
        visited.listed.contains(path) && look(path).isDirectory() ? path : nearest(path);
    // A glob may list each directory on its way to the temp directory, and those are Swaprace's.
    boolean holdsSandbox =
        Paths.within(directory, workspace) && Paths.within(Paths.parent(tmp), directory);
    if (!directory.equals("/")
        && !holdsSandbox
        && !isInWhole(directory)
        && !partial.contains(directory)) {
      (visited.named.contains(directory) && canBeCopied(directory) ? whole : partial)
          .add(directory);
    }
  }

  private List<Ground> inPart(String directory) {
    List<String> entries =
        visited.named.stream()
            .filter(path -> Paths.within(path, directory) && !path.equals(directory))
            .map(path -> Paths.join(directory, Paths.split(Paths.below(path, directory)).get(0)))
            .distinct()
            .filter(path -> REPLACEABLE.contains(look(path).kind()) || isUsedDirectory(path))
            .toList();
    Set<String> names = entries.stream().map(Paths::leaf).collect(toSet());
    String stored = boundary.expose(directory, entries);
    Map<String, Boolean> free = new ConcurrentHashMap<>();
    Predicate<String> holds =
        name ->
            name.equals(".")
                || names.contains(name)
                || stored.equals(directory)
                || free.computeIfAbsent(
                    name, unused -> !Fs.lstat(Paths.join(directory, name)).exists());
    if (!look(directory).isShared()) {
      return List.of(new Ground(stored, Reach.CONTENTS, holds));
    }
    return Stream.concat(
            givenIn(directory, stored).stream(),
            Stream.of(new Ground(stored, Reach.STICKY, holds))
                .filter(unused -> options.attacksTmp()))
        .toList();
  }

  /**
   * In a shared directory nobody can replace another user's file. But a file that is there before
   * the episode, or a name that the test chose, stands for one that could lie anywhere. So do the
   * names that are built from it, such as {@code NAME.lock}.
   */
  private Optional<Ground> givenIn(String directory, String stored) {
    Set<String> names =
        Stream.of(setUp.named(), setUp.created(), visited.named)
            .flatMap(Set::stream)
            .filter(path -> Paths.parent(path).equals(directory) && !setUp.isHolder(path))
            .filter(
                path ->
                    look(path).exists() ? !look(path).isDirectory() : setUp.named().contains(path))
            .map(Paths::leaf)
            .collect(toCollection(HashSet::new));
    if (directory.equals(tmp)) {
      visited.chosenByTest.stream()
          .filter(name -> !look(Paths.join(tmp, name)).exists())
          .forEach(names::add);
    }
    GivenNames own = new GivenNames();
    names.forEach(own::add);
    given.put(directory, own);
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(new Ground(stored, Reach.CONTENTS, own::holds));
  }

  /** Take in a path that the test has made up, and give the further place that it needs, if any. */
  Optional<Ground> give(String path) {
    String directory = Paths.parent(path);
    GivenNames own = given.get(directory);
    return own != null && own.add(Paths.leaf(path))
        ? Optional.of(new Ground(boundary.stored(directory), Reach.CONTENTS, own::holds))
        : Optional.empty();
  }

  /** List the entries on a path that do not exist, the outermost first. */
  List<String> missingOn(String path) {
    List<String> missing =
        new ArrayList<>(Paths.upFrom(path).takeWhile(at -> !look(at).exists()).toList());
    Collections.reverse(missing);
    return missing;
  }

  /** Say whether the episode changes a directory as an entry of its parent, as by a rename. */
  private boolean isUsedDirectory(String path) {
    return visited.used.contains(path)
        && !visited.listed.contains(path)
        && !whole.contains(path)
        && look(path).isDirectory()
        && canBeCopied(path);
  }

  private boolean isInUsedDirectory(String path) {
    return Paths.upFrom(path).anyMatch(this::isUsedDirectory);
  }

  private boolean canBeCopied(String directory) {
    if (setUp.isHolder(directory)
        || look(directory).isShared()
        || inUse.stream().anyMatch(path -> Paths.within(path, directory))) {
      return false;
    }
    Map<String, Stat> tree = Trees.survey(directory, MAX_ENTRIES);
    return tree.size() <= MAX_ENTRIES
        && tree.values().stream().mapToLong(Stat::size).sum() <= MAX_BYTES
        && (tree.keySet().stream().noneMatch(name -> name.endsWith(".class"))
            || inUse.stream()
                .noneMatch(path -> path.endsWith("classes") && Paths.within(directory, path)));
  }

  private boolean isInWhole(String path) {
    return Paths.upFrom(path).anyMatch(whole::contains);
  }

  /** Give the nearest directory above a path. */
  private String nearest(String path) {
    String parent = Paths.parent(path);
    return parent.equals("/") || isPlainDirectory(parent) ? parent : nearest(parent);
  }

  private boolean isPlainDirectory(String path) {
    return path.length() <= 1 || (isPlainDirectory(Paths.parent(path)) && look(path).isDirectory());
  }

  private Stat look(String path) {
    return Fs.lstat(boundary.stored(path));
  }
}
