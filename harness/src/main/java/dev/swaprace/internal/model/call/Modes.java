package dev.swaprace.internal.model.call;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.List;

/**
 * Say whether modes forbid a call to an ordinary user. That user owns all that lies in the sandbox,
 * so only the owner's bits count.
 */
public final class Modes {
  private static final int READ = 0400;
  private static final int WRITE = 0200;
  private static final int SEARCH = 0100;

  private Modes() {}

  /** Judge the path at this index. A name that is missing or taken gives its own error first. */
  public static boolean forbid(Request request, List<Resolver.Walk> walks, int index) {
    Resolver.Walk walk = walks.get(index);
    if (request.operation() == Operation.REALPATH) {
      return false;
    }
    if (barsTheWay(walk)) {
      return true;
    }
    boolean missing = walk.kind() == Kind.MISSING;
    if (!walk.whole() || (missing ? !request.makesName(index) : request.needsFreeName(index))) {
      return false;
    }
    if ((missing || takesNameAway(request))
        && lacks(Fs.lstat(Paths.parent(walk.reached())), WRITE)) {
      return true;
    }
    int needed = missing ? 0 : neededOnEntry(request, walks, index);
    return needed != 0
        && lacks(walk.stat().exists() ? walk.stat() : Fs.lstat(walk.reached()), needed);
  }

  private static boolean barsTheWay(Resolver.Walk walk) {
    Resolver.Hop previous = null;
    for (Resolver.Hop hop : walk.hops()) {
      String directory = hop.role() == Role.CLIMBED ? hop.path() : Paths.parent(hop.path());
      boolean known = previous != null && previous.path().equals(directory);
      if (lacks(known ? requireNonNull(previous).stat() : Fs.lstat(directory), SEARCH)) {
        return true;
      }
      previous = hop;
    }
    return false;
  }

  private static boolean takesNameAway(Request request) {
    return switch (request.operation()) {
      case UNLINK, RMDIR, RENAME -> true;
      default -> false;
    };
  }

  private static int neededOnEntry(Request request, List<Resolver.Walk> walks, int index) {
    boolean directory = walks.get(index).kind() == Kind.DIRECTORY;
    return switch (request.operation()) {
      case OPEN -> neededToOpen(request, directory);
      // Root cannot run a file that has no such bit either.
      case ACCESS -> (request.mode() << 6) & (directory ? READ | WRITE | SEARCH : READ | WRITE);
      case TRUNCATE, CONNECT -> directory ? 0 : WRITE;
      case CHDIR -> directory ? SEARCH : 0;
      case WATCH -> READ;
      // A directory that changes its parent has its ".." rewritten.
      case RENAME -> directory && index == 0 && changesParent(walks) ? WRITE : 0;
      default -> 0;
    };
  }

  private static int neededToOpen(Request request, boolean directory) {
    if (request.flags().contains(Flag.TMPFILE)) {
      return directory ? WRITE | SEARCH : 0;
    }
    if (!request.opens() || (directory ? request.destructive() : request.needsDirectory())) {
      return 0;
    }
    return request.flags().contains(Flag.WRITE) || request.flags().contains(Flag.TRUNCATE)
        ? WRITE
        : READ;
  }

  private static boolean changesParent(List<Resolver.Walk> walks) {
    return !Paths.parent(walks.get(0).reached())
        .equals(Paths.parent(walks.get(walks.size() - 1).reached()));
  }

  private static boolean lacks(Stat stat, int bits) {
    return stat.exists() && (stat.mode() & bits) != bits;
  }
}
