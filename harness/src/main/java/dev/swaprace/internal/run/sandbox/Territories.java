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

  /** The name of the run's own TMPDIR as a territory. */
  public static final String TMP = "tmp";

  /** That directory, as an entry. */
  public static final EntryName TMP_TOP = EntryName.topOf(TMP);

  /** What comes before the name of a directory that is set aside in its own parent. */
  public static final String NEARBY = ".swaprace-real-";

  private final Layout layout;
  private final Options options;
  private final List<Glob> trusted;
  private final List<Territory> bound = new CopyOnWriteArrayList<>();
  private volatile boolean reachIntoCopy;

  public Territories(Layout layout, Options options) {
    this.layout = layout;
    this.options = options;
    trusted = options.trusted();
    bound.add(territory(EntryName.ROOT, new Ground(layout.root(), options.reach(), null)));
  }

  private Territory territory(EntryName top, Ground ground) {
    return new Territory(top, ground, options.attacker(ground.reach()));
  }

  /** Add a real directory of the sandbox, whose entries then go by {@code <name>/...}. */
  public synchronized Territory bind(String name, String directory, Reach reach) {
    Territory territory = territory(EntryName.topOf(name), new Ground(directory, reach, null));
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

  /**
   * Take the places where a test works for the root and further territories, and the rest of TMPDIR
   * for a shared one.
   */
  public synchronized void bindTests(List<Ground> grounds) {
    grounds.forEach(this::bindTests);
    if (options.attacksTmp()) {
      bound.add(territory(TMP_TOP, new Ground(layout.tmp(), Reach.STICKY, null)));
    }
  }

  /** Take one such place. It comes before a shared directory that has the same path. */
  public synchronized Territory bindTests(Ground ground) {
    if (!Paths.within(ground.directory(), layout.base())) {
      throw new IllegalArgumentException(
          "No move may be made in " + ground.directory() + ", outside the sandbox");
    }
    reachIntoCopy |= Paths.within(ground.directory(), layout.copy());
    // Whether the root's attacker is another user is settled before the test starts.
    if (bound.get(0).directory().equals(layout.root()) && ground.reach() != Reach.STICKY) {
      bound.set(0, territory(EntryName.ROOT, ground));
      return bound.get(0);
    }
    Territory territory = territory(EntryName.topOf("root" + (bound.size() + 1)), ground);
    int shared =
        (int)
            bound.stream()
                .takeWhile(
                    other ->
                        !other.directory().equals(ground.directory())
                            || other.reach() != Reach.STICKY)
                .count();
    bound.add(shared, territory);
    return territory;
  }

  boolean reachIntoCopy() {
    return reachIntoCopy;
  }

  /** Say whether a name below a territory is its own, and not that of one which lies in it. */
  public boolean holds(Territory territory, String name) {
    return name.equals(".")
        || (!territory.isPartial() && !territory.top().equals(TMP_TOP))
        || territory.equals(around(Paths.join(territory.directory(), name)));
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

  /**
   * Say whether the attacker of an entry's territory, which may not be bound yet, can be another
   * user.
   */
  public boolean mayHaveOtherUser(EntryName entry) {
    return !entry.top().isRoot() || of(entry).hasOtherUser();
  }

  public boolean trusts(EntryName entry) {
    for (Glob glob : trusted) {
      if (entry.matches(glob)) {
        return true;
      }
    }
    return false;
  }

  /** Say whether an entry is in reach before the target starts. */
  public boolean includes(EntryName entry, Kind kind) {
    return !trusts(entry) && of(entry).includes(entry, kind);
  }

  /** Give the path of an area of decoys that starts with the path of an entry's territory. */
  public String areaBeside(EntryName entry, int number) {
    return of(entry).directory() + Layout.BESIDE + number;
  }

  /**
   * Give the length of such an area's path, or of that of {@code {outside}}, at the start of a
   * path; or 0.
   */
  private int areaBeside(String path) {
    for (Territory territory : bound) {
      int end = territory.directory().length();
      if (path.startsWith(Layout.BESIDE, end) && path.startsWith(territory.directory())) {
        end += Layout.BESIDE.length();
        while (end < path.length() && Character.isDigit(path.charAt(end))) {
          end++;
        }
        return end == path.length() || path.charAt(end) == '/' ? end : 0;
      }
    }
    return 0;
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
    Territory innermost = null;
    for (Territory territory : bound) {
      if ((innermost == null || territory.directory().length() > innermost.directory().length())
          && territory.ground().contains(path)) {
        innermost = territory;
      }
    }
    return innermost == null || areaBeside(path) > 0 ? null : innermost;
  }

  public Zone zone(String path) {
    int at = layout.base().length();
    if (!path.startsWith(layout.base())) {
      return Zone.NONE;
    }
    if (areaBeside(path) > 0) {
      return Zone.OUTSIDE;
    }
    if (path.startsWith("/parent", at) && (path.length() == at + 7 || path.charAt(at + 7) == '/')) {
      return Zone.REAL;
    }
    return path.startsWith("/outside", at)
        ? Zone.OUTSIDE
        : path.startsWith("/aside", at) ? Zone.ASIDE : around(path) != null ? Zone.REAL : Zone.NONE;
  }

  /** Name the entry that a path of any area stands for. */
  public EntryName name(String spelled) {
    String path = spelled.replace("/" + NEARBY, "/");
    if (zone(path) == Zone.NONE) {
      return EntryName.ELSEWHERE;
    }
    Territory real = around(path);
    if (real != null) {
      return real.top().resolve(Paths.below(path, real.directory()));
    }
    int slash =
        path.indexOf(
            '/',
            Paths.within(path, layout.outside())
                ? layout.base().length() + 1
                : Math.max(layout.base().length() + 1, areaBeside(path)));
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
          path.startsWith(layout.base() + "/") && !Paths.within(path, layout.copy())
              ? Paths.below(path, layout.base())
                  .replaceFirst("^(home|tmp|cwd|granted)(?=/|$)", "<$1>")
              : layout.asSeen(path);
    };
  }

  public static String showDecoy(EntryName entry) {
    return EntryName.OUTSIDE.holds(entry)
        ? entry.inFull()
        : Paths.join("<outside>", entry.top().isRoot() ? entry.text() : entry.inFull());
  }
}
