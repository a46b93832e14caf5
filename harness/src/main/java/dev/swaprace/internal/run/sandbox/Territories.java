package dev.swaprace.internal.run.sandbox;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Reach;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Hold the territories of one run, and translate between their entries and paths. The root is the
 * first, and more can be bound while the run goes on.
 */
public final class Territories {
  /** Say which kind of area a path is in. */
  public enum Zone {
    REAL,
    ASIDE,
    OUTSIDE,
    NONE
  }

  private final Layout layout;
  private final List<Glob> trusted;
  private final List<Territory> bound = new CopyOnWriteArrayList<>();

  public Territories(Layout layout, Options options) {
    this.layout = layout;
    trusted = options.trusted();
    bound.add(new Territory(EntryName.ROOT, layout.root(), options.reach()));
  }

  /** Add a real directory of the sandbox, whose entries then go by {@code <name>/...}. */
  public synchronized Territory bind(String name, String directory, Reach reach) {
    Territory territory = new Territory(EntryName.topOf(name), directory, reach);
    boolean taken =
        zone(directory) != Zone.NONE
            || bound.stream()
                .anyMatch(
                    other ->
                        other.top().equals(territory.top())
                            || Paths.within(other.directory(), directory));
    if (!name.matches("[a-z0-9-]+")
        || taken
        || !Paths.within(directory, layout.base())
        || !Fs.lstat(directory).isDirectory()) {
      throw new IllegalArgumentException(
          "The territory "
              + name
              + " needs a plain name of its own, and a directory of the sandbox apart from the"
              + " others");
    }
    bound.add(territory);
    return territory;
  }

  public Layout layout() {
    return layout;
  }

  public List<Territory> all() {
    return List.copyOf(bound);
  }

  /** Find the territory of an entry. A stored schedule may name one that is not bound. */
  public @Nullable Territory find(EntryName entry) {
    EntryName top = entry.top();
    for (Territory territory : bound) {
      if (territory.top().equals(top)) {
        return territory;
      }
    }
    return null;
  }

  public Territory of(EntryName entry) {
    return requireNonNull(find(entry), entry.text());
  }

  public boolean trusts(EntryName entry) {
    for (Glob glob : trusted) {
      if (entry.matches(glob)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Say whether an entry is in reach, given whether the attacker made it or a directory above it.
   */
  public boolean includes(EntryName entry, Kind kind, boolean attackers) {
    return !trusts(entry) && of(entry).includes(entry, kind, attackers);
  }

  /** Give the path of an entry itself. */
  public String place(EntryName entry) {
    return entry.isAncestor() ? layout.parent() : Paths.join(of(entry).directory(), entry.path());
  }

  /** Give the path of an entry's copy in an area. */
  public String placeIn(String area, EntryName entry) {
    return entry.isAncestor() ? area : Paths.join(area + "/" + of(entry).folder(), entry.path());
  }

  /** Find the territory that a real path lies in. */
  public @Nullable Territory around(String path) {
    for (Territory territory : bound) {
      if (Paths.within(path, territory.directory())) {
        return territory;
      }
    }
    return null;
  }

  public Zone zone(String path) {
    int at = layout.base().length();
    if (!path.startsWith(layout.base())) {
      return Zone.NONE;
    }
    if (path.startsWith("/parent", at) && (path.length() == at + 7 || path.charAt(at + 7) == '/')) {
      return Zone.REAL;
    }
    return path.startsWith("/outside", at)
        ? Zone.OUTSIDE
        : path.startsWith("/aside", at) ? Zone.ASIDE : around(path) != null ? Zone.REAL : Zone.NONE;
  }

  /** Name the entry that a path of any area stands for. */
  public EntryName name(String path) {
    if (zone(path) == Zone.NONE) {
      return EntryName.ELSEWHERE;
    }
    Territory real = around(path);
    if (real != null) {
      return real.top().resolve(Paths.below(path, real.directory()));
    }
    int slash = path.indexOf('/', layout.base().length() + 1);
    if (slash < 0) {
      return EntryName.ANCESTOR;
    }
    String inArea = path.substring(slash + 1);
    for (Territory territory : bound) {
      if (Paths.within(inArea, territory.folder())) {
        return territory.top().resolve(Paths.below(inArea, territory.folder()));
      }
    }
    return EntryName.ANCESTOR.resolve(inArea);
  }

  /** Write a path for a report, without the sandbox's own name. */
  public String show(String path) {
    return switch (zone(path)) {
      case REAL, ASIDE -> name(path).inFull();
      case OUTSIDE -> showDecoy(name(path));
      case NONE ->
          path.startsWith(layout.base() + "/")
              ? Paths.below(path, layout.base())
                  .replaceFirst("^(home|tmp|cwd|granted)(?=/|$)", "<$1>")
              : path;
    };
  }

  public static String showDecoy(EntryName entry) {
    return Paths.join("<outside>", entry.top().isRoot() ? entry.text() : entry.inFull());
  }
}
