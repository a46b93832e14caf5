package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.LongPaths;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follow a path as the kernel will for the target, and say which entries it passes through. */
public final class Resolver {
  /** Record one name that was looked up, or one directory that was left through "..". */
  public record Hop(String path, Role role, Stat stat) {}

  /**
   * Record a whole lookup.
   *
   * @param hops those below the directory of interest
   * @param named the last component, not followed
   * @param reached what the call acts on
   * @param kind what lies there, if that is below the directory of interest
   * @param whole whether every directory on the way exists
   */
  public record Walk(List<Hop> hops, String named, String reached, Kind kind, boolean whole) {
    /** Give the state of what the call acts on, if the walk looked it up by name. */
    public Stat stat() {
      Hop last = hops.isEmpty() ? null : hops.get(hops.size() - 1);
      return last != null && last.path().equals(reached) ? last.stat() : Stat.MISSING;
    }
  }

  /** Say where the files lie that a target sees under other paths. */
  public interface View {
    View PLAIN = new View() {};

    /** Give the real path of what the target sees at a path in which no directory is a link. */
    default String stored(String path) {
      return path;
    }

    /** Give the path under which the target sees a real one. */
    default String shown(String path) {
      return path;
    }
  }

  private static final int PROCESS = (int) ProcessHandle.current().pid();
  private static final int MAX_LINKS = 40;
  private static final int MAX_REMEMBERED = 4096;
  private static final String NO_LINK = "";
  private static final Pattern MAGIC_LINK =
      Pattern.compile("/proc/\\d+(/task/\\d+)?/(fd/\\d+|cwd|root)");

  private final String interest;
  private final View view;
  private final boolean everywhere;
  private final Map<String, String> linksElsewhere = new ConcurrentHashMap<>();

  /** Take the real path of the directory below which every hop is recorded. */
  public Resolver(String interest) {
    this(interest, View.PLAIN, false);
  }

  /**
   * Follow paths through a view. Every hop is recorded, but in {@code /proc}, and no link is
   * remembered.
   */
  public Resolver(String interest, View view) {
    this(interest, view, true);
  }

  private Resolver(String interest, View view, boolean everywhere) {
    this.interest = interest;
    this.view = view;
    this.everywhere = everywhere;
  }

  private boolean records(String path) {
    return everywhere ? !Paths.within(path, "/proc") : Paths.within(path, interest);
  }

  /** Walk every path of a request. Return null if a descriptor of the thread cannot be read. */
  public @Nullable List<Walk> walk(Request request, int thread) {
    List<Walk> walks = new ArrayList<>(2);
    for (int i = 0; i < request.paths().size(); i++) {
      PathArgument argument = request.paths().get(i);
      boolean inRoot = request.flags().contains(Flag.IN_ROOT);
      String start =
          argument.path().startsWith("/") && !inRoot
              ? "/"
              : LongPaths.heldBy(
                  "/proc/"
                      + thread
                      + (argument.directory() == PathArgument.CWD
                          ? "/cwd"
                          : "/fd/" + argument.directory()));
      if (start == null || !start.startsWith("/")) {
        return null;
      }
      start = view.shown(start);
      boolean follow =
          request.follows(i)
              || argument.endsInDot()
              || (argument.path().endsWith("/") && !request.actsOnName());
      Walk walk = walk(start, inRoot ? start : "/", argument.path(), follow, thread);
      if (request.destructive()
          && request.operation() != Operation.OPEN
          && !Paths.within(walk.named(), interest)) {
        linksElsewhere.clear();
      }
      walks.add(walk);
    }
    return walks;
  }

  /** Follow every link in an absolute path, for this process. */
  public static String realPath(String path) {
    return new Resolver("/proc/none").walk(path, true).reached();
  }

  /** Walk an absolute path for this process. */
  public Walk walk(String path, boolean follow) {
    return walk("/", "/", path, follow, PROCESS);
  }

  private Walk walk(String start, String top, String path, boolean follow, int thread) {
    List<Hop> hops = new ArrayList<>();
    // The directory of interest is a real path, so the way down to it needs no looking up.
    boolean direct = top.equals("/") && path.startsWith("/") && Paths.within(path, interest);
    Deque<String> rest =
        new ArrayDeque<>(Paths.split(direct ? path.substring(interest.length()) : path));
    String current = direct ? interest : start;
    String named = null;
    Kind kind = Kind.DIRECTORY;
    int links = 0;
    while (!rest.isEmpty()) {
      String name = rest.removeFirst();
      if (name.equals("..")) {
        if (records(current)) {
          hops.add(new Hop(current, Role.CLIMBED, LongPaths.lstat(view.stored(current))));
        }
        current = current.equals(top) ? top : Paths.parent(current);
        continue;
      }
      boolean last = rest.isEmpty();
      current = view.shown(Paths.join(current, name));
      boolean through = !last || follow;
      String link = null;
      if (records(current)) {
        String stored = view.stored(current);
        Stat stat = LongPaths.lstat(stored);
        hops.add(new Hop(current, last ? Role.LEAF : Role.PARENT, stat));
        kind = stat.kind();
        link = kind == Kind.LINK && through ? LongPaths.readLink(stored) : null;
        if (link == null && !last && kind != Kind.DIRECTORY) {
          return deadEnd(hops, named, current, rest);
        }
      } else if (through) {
        link = linkElsewhere(current, last, thread);
      }
      if (link != null && current.startsWith("/proc/") && MAGIC_LINK.matcher(current).matches()) {
        // The kernel jumps straight to the open file, and looks up none of the names in its path.
        current = link.startsWith("/") ? view.shown(link) : current;
        kind =
            last && records(current)
                ? LongPaths.lstat(view.stored(current)).kind()
                : Kind.DIRECTORY;
        continue;
      }
      named = last && named == null ? current : named;
      if (link != null) {
        if (++links > MAX_LINKS) {
          return deadEnd(hops, named, current, rest);
        }
        List<String> parts = Paths.split(link);
        for (int i = parts.size() - 1; i >= 0; i--) {
          rest.addFirst(parts.get(i));
        }
        current = link.startsWith("/") ? top : Paths.parent(current);
        kind = Kind.DIRECTORY;
      }
    }
    return new Walk(hops, named == null ? current : named, current, kind, true);
  }

  private static Walk deadEnd(
      List<Hop> hops, @Nullable String named, String current, Deque<String> rest) {
    String whole = rest.isEmpty() ? current : current + "/" + String.join("/", rest);
    return new Walk(hops, named == null ? whole : named, whole, Kind.MISSING, false);
  }

  private @Nullable String linkElsewhere(String path, boolean last, int thread) {
    if (path.equals("/proc/self") || path.equals("/proc/thread-self")) {
      return Integer.toString(thread);
    }
    if (path.startsWith("/proc/") && MAGIC_LINK.matcher(path).matches()) {
      return LongPaths.heldBy(path);
    }
    if (last || path.startsWith("/proc/")) {
      return Fs.readLink(path);
    }
    String link = linksElsewhere.get(path);
    if (link == null) {
      if (linksElsewhere.size() > MAX_REMEMBERED) {
        linksElsewhere.clear();
      }
      link = Objects.requireNonNullElse(Fs.readLink(path), NO_LINK);
      linksElsewhere.put(path, link);
    }
    return link.isEmpty() ? null : link;
  }
}
