package dev.swaprace.internal.run.watch;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.report.Work;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.run.sandbox.Unlocked;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Notice what happens in the territories during a clean run with no intercepted call to explain it.
 */
public final class TerritoryWatch {
  /**
   * Hold what the watch saw.
   *
   * @param fixture what the territories held at the start
   * @param changed those in which the run changed anything, even for a moment
   * @param read the files and listings that it read
   * @param onlyOpened the directories that it opened, and neither listed nor gave other attributes
   * @param handled for each entry, a number that says whether it was read, written or given other
   *     attributes, by whatever call
   * @param states the fixture's entries, as {@link EntryStates} describes them
   * @param leftovers the files that it made in shared directories, as it last had them there
   * @param gap why the trace may not be whole
   */
  public record Seen(
      Map<EntryName, Kind> fixture,
      Set<EntryName> changed,
      Set<EntryName> read,
      Set<EntryName> onlyOpened,
      Map<EntryName, Integer> handled,
      Map<EntryName, String> states,
      Work work,
      Map<EntryName, Tree.Item> leftovers,
      @Nullable String gap) {
    public static final Seen NOTHING =
        new Seen(
            Map.of(), Set.of(), Set.of(), Set.of(), Map.of(), Map.of(), Work.NONE, Map.of(), null);

    /** Give its entries other names; those in its work, names that hold in every run. */
    public Seen renamed(UnaryOperator<EntryName> name, UnaryOperator<EntryName> stable) {
      return new Seen(
          renamed(fixture, name),
          changed,
          read.stream().map(name).collect(toSet()),
          onlyOpened.stream().map(name).collect(toSet()),
          renamed(handled, name),
          renamed(states, name),
          work.renamed(stable),
          leftovers,
          gap);
    }

    private static <T> Map<EntryName, T> renamed(
        Map<EntryName, T> entries, UnaryOperator<EntryName> name) {
      Map<EntryName, T> renamed = new HashMap<>();
      entries.forEach((entry, value) -> renamed.put(name.apply(entry), value));
      return renamed;
    }
  }

  private static final int CHANGES = Inotify.ARRIVED | Inotify.GONE | Inotify.ATTRIB;

  private static final int HANDLING = Inotify.ACCESS | Inotify.MODIFY | Inotify.ATTRIB;

  private final Territories territories;
  private final Inotify inotify;
  private final Leftovers leftovers;
  private final OpenedDirectories directories;
  private final Map<EntryName, Stat> before = new HashMap<>();
  private final Map<EntryName, String> states = new HashMap<>();
  private final Set<Long> alreadyOpen = new HashSet<>();

  public TerritoryWatch(Territories territories, Inotify inotify) {
    this.territories = territories;
    this.inotify = inotify;
    leftovers = new Leftovers(territories);
    directories = new OpenedDirectories(inotify);
  }

  /** Learn which files a target that is under way holds open. It changes them with no path call. */
  public void learnOpenFiles(int thread) {
    String descriptors = "/proc/" + thread + "/fd";
    long device = Fs.lstat(territories.layout().base()).device();
    Fs.names(descriptors).stream()
        .map(name -> Fs.stat(Paths.join(descriptors, name)))
        .filter(stat -> stat.device() == device)
        .forEach(stat -> alreadyOpen.add(stat.inode()));
  }

  public void add(Territory territory) {
    Map<EntryName, Stat> found = new LinkedHashMap<>();
    // Another territory may have the same directory, which is then watched already.
    inotify.unwatched(
        () -> {
          found.putAll(survey(territory));
          return true;
        });
    // Files are read before any is watched.
    found.forEach(
        (name, stat) -> {
          if (name.isInside()) {
            states.put(name, EntryStates.of(territories.place(name), stat, territories.layout()));
          }
        });
    found.forEach(
        (name, stat) -> {
          before.put(name, stat);
          if (stat.isDirectory()) {
            inotify.watch(territories.place(name), Inotify.OPEN | HANDLING | CHANGES);
          }
        });
  }

  /** Look at a directory that a call is about to open. */
  public void beforeItIsOpened(String path) {
    if (territories.around(path) != null) {
      directories.beforeOpen(territories.name(path), path);
    }
  }

  /** Look at a path that a call is about to remove or rename. */
  public void beforeItGoes(String path) {
    if (territories.around(path) == null) {
      return;
    }
    EntryName name = territories.name(path);
    Stat stat = Fs.lstat(path);
    if (!before.containsKey(name) && leftovers.wants(name, stat)) {
      inotify.unwatched(
          () -> {
            leftovers.keep(name, stat);
            return true;
          });
    }
  }

  private Map<EntryName, Stat> survey(Territory territory) {
    Map<EntryName, Stat> found = new LinkedHashMap<>();
    try (Unlocked unlocked = new Unlocked()) {
      Trees.survey(
              territory.directory(),
              Integer.MAX_VALUE,
              name -> !territories.holds(territory, name),
              unlocked::open)
          .forEach((name, stat) -> found.put(territory.top().resolve(name), stat));
    }
    return found;
  }

  public Seen end(List<Call> trace, Inotify.Events all) {
    Map<String, Integer> masks = new HashMap<>(all.masks());
    masks.keySet().removeIf(path -> territories.around(path) == null);
    Inotify.Events events = new Inotify.Events(masks, all.lost());
    Map<EntryName, Stat> after = new HashMap<>();
    territories.all().forEach(territory -> after.putAll(survey(territory)));
    Set<EntryName> changed = new HashSet<>();
    Set<EntryName> read = new HashSet<>();
    masks.forEach(
        (path, mask) -> {
          if ((mask & CHANGES) != 0) {
            changed.add(territories.name(path).top());
          }
          if ((mask & Inotify.ACCESS) != 0) {
            read.add(territories.name(path));
          }
        });
    after.keySet().stream()
        .filter(entry -> !before.containsKey(entry))
        .forEach(entry -> changed.add(entry.top()));
    Map<EntryName, Kind> fixture = new HashMap<>();
    for (Map.Entry<EntryName, Stat> was : before.entrySet()) {
      Stat is = after.getOrDefault(was.getKey(), Stat.MISSING);
      if (!is.exists()
          || (was.getKey().isTop()
              && (was.getValue().inode() != is.inode()
                  || was.getValue().changed() != is.changed()))) {
        changed.add(was.getKey().top());
      }
      fixture.put(was.getKey(), was.getValue().kind());
    }
    EntryName name = unexplained(trace, events, after);
    return new Seen(
        fixture,
        changed,
        read,
        directories.unused(all),
        handled(masks, after),
        states,
        new WorkDone(territories, before, after, events).of(trace, !changed.isEmpty()),
        leftovers(after),
        name != null
            ? name.inFull()
                + " was opened or changed with no intercepted call to explain it, so native code or"
                + " another process is at work unseen. Run the whole program as a command."
            : events.lost() ? Inotify.OVERFLOWED : null);
  }

  private Map<EntryName, Tree.Item> leftovers(Map<EntryName, Stat> after) {
    new TreeMap<>(after)
        .forEach(
            (name, stat) -> {
              if (!before.containsKey(name) && leftovers.wants(name, stat)) {
                leftovers.keep(name, stat);
              }
            });
    return leftovers.files();
  }

  /** A directory that the target made is not watched, so what lies in it goes by how it ends up. */
  private Map<EntryName, Integer> handled(Map<String, Integer> masks, Map<EntryName, Stat> after) {
    Map<EntryName, Integer> handled = new HashMap<>();
    masks.forEach((path, mask) -> handled.put(territories.name(path), mask & HANDLING));
    after.forEach(
        (name, stat) -> {
          if (!before.containsKey(name)) {
            handled.merge(
                name,
                stat.mode() << 8
                    | (stat.kind() == Kind.FILE && stat.size() > 0 ? Inotify.MODIFY : 0),
                (a, b) -> a | b);
          }
        });
    return handled;
  }

  /** Name an entry that was opened or changed behind the interceptor's back. */
  private @Nullable EntryName unexplained(
      List<Call> trace, Inotify.Events events, Map<EntryName, Stat> after) {
    Set<EntryName> opened = new HashSet<>();
    Set<EntryName> altered = new HashSet<>();
    Set<EntryName> renamed = new HashSet<>();
    for (Call call : trace) {
      for (Lookup lookup : call.lookups()) {
        EntryName name = territories.name(lookup.reached());
        if (call.operation() == Operation.OPEN || call.operation() == Operation.EXEC) {
          opened.add(name);
        }
        if (call.request().destructive()) {
          altered.add(name);
        }
        if (call.operation() == Operation.RENAME || call.request().flags().contains(Flag.TMPFILE)) {
          renamed.add(name);
        }
      }
    }
    Set<Long> inodes = new HashSet<>(alreadyOpen);
    for (EntryName name : altered) {
      inodes.add(after.getOrDefault(name, before.getOrDefault(name, Stat.MISSING)).inode());
    }
    Set<EntryName> names = new TreeSet<>(before.keySet());
    names.addAll(after.keySet());
    events.masks().keySet().forEach(path -> names.add(territories.name(path)));
    // A directory that is attacked only in part is also opened for its other entries.
    names.removeIf(name -> name.isTop() && territories.of(name).isPartial());
    for (EntryName name : names) {
      Stat was = before.getOrDefault(name, Stat.MISSING);
      Stat is = after.getOrDefault(name, Stat.MISSING);
      String path = territories.place(name);
      boolean replaced =
          was.inode() != is.inode() || events.saw(path, Inotify.ARRIVED | Inotify.GONE);
      boolean written =
          is.kind() == Kind.FILE && was.size() != is.size() && !inodes.contains(is.inode());
      boolean handled =
          was.mode() != is.mode()
              ? !inodes.contains(is.inode())
              : events.saw(path, Inotify.OPEN)
                  || (events.saw(path, Inotify.ATTRIB) && !inodes.contains(is.inode()));
      if (!altered.contains(name)
          && (replaced || written || (handled && !opened.contains(name)))
          && !below(name, renamed)) {
        return name;
      }
    }
    return null;
  }

  private static boolean below(EntryName name, Set<EntryName> directories) {
    for (EntryName at = name; at.isInside(); at = at.parent()) {
      if (directories.contains(at.parent())) {
        return true;
      }
    }
    return name.top().isRoot() && directories.contains(EntryName.ANCESTOR);
  }
}
