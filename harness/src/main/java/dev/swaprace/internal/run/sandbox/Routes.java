package dev.swaprace.internal.run.sandbox;

import dev.swaprace.internal.intercept.process.Confinement;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.PathArgument;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.system.linux.Errno;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Stat;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lead the calls of a program to its private copy, wherever that differs from the real files. */
final class Routes {
  private static final Pattern NOT_COPIED =
      Pattern.compile("(?s)/(proc|sys|dev(?!/shm(/|$)))(/.*)?");

  private final String sandbox;
  private final PrivateCopy copy;
  private final Resolver asSeen;
  private final Resolver asItIs;

  Routes(String sandbox, PrivateCopy copy) {
    this.sandbox = sandbox;
    this.copy = copy;
    asSeen = new Resolver(sandbox, copy);
    asItIs = new Resolver(sandbox, Resolver.View.PLAIN);
  }

  /** Follow a call's paths as the program is to see them, or return null if that cannot be done. */
  @Nullable List<Resolver.Walk> walk(Request request, int thread) {
    return asSeen.walk(request, thread);
  }

  /** Give the errno with which a change is bound to fail, so that nothing need be copied; or 0. */
  int obstacle(Request request, List<Resolver.Walk> walks) {
    // A rename alone finds both directories before it looks in either.
    if (request.operation() == Operation.RENAME
        && walks.get(0).whole()
        && !walks.get(walks.size() - 1).whole()) {
      return whyUnreached(walks.get(1));
    }
    for (int index = 0; index < walks.size(); index++) {
      String path = walks.get(index).reached();
      boolean exists = Fs.lstat(copy.stored(path)).exists() || Change.isNameless(path);
      boolean canBeMade =
          request.makesName(index) && Fs.lstat(copy.stored(Paths.parent(path))).isDirectory();
      if (!walks.get(index).whole() || !(exists || canBeMade)) {
        return whyUnreached(walks.get(index));
      }
      if (exists && request.needsFreeName(index)) {
        return request.operation() == Operation.BIND
            ? Errno.EADDRINUSE.number
            : Errno.EEXIST.number;
      }
    }
    return 0;
  }

  private int whyUnreached(Resolver.Walk walk) {
    if (!walk.hops().isEmpty()
        && walk.hops().get(walk.hops().size() - 1).stat().kind() == Kind.LINK) {
      return Errno.ELOOP.number;
    }
    long result = Fs.access(copy.stored(walk.reached()), 0);
    return result < 0 ? (int) -result : Errno.ENOENT.number;
  }

  /** Say whether the real places of a call's two paths are on different devices. */
  boolean crossesDevices(List<Resolver.Walk> walks) {
    return walks.stream()
            .map(Resolver.Walk::reached)
            .filter(path -> !Change.isNameless(path))
            .mapToLong(Routes::device)
            .distinct()
            .count()
        > 1;
  }

  private static long device(String path) {
    Stat directory = Fs.lstat(Paths.parent(path));
    return directory.isDirectory() ? directory.device() : device(Paths.parent(path));
  }

  /** Say whether a copy can stand for what a change is made to. */
  boolean canCopy(Operation operation, String path) {
    Kind kind = Fs.lstat(path).kind();
    boolean leadsElsewhere = (kind == Kind.FIFO || kind == Kind.OTHER) && !copy.holds(path);
    return !NOT_COPIED.matcher(path).matches()
        && !(operation == Operation.OPEN && leadsElsewhere)
        && !(operation == Operation.RENAME && Paths.within(sandbox, path));
  }

  /** Copy what a change needs. */
  void prepare(Request request, List<Resolver.Walk> walks, Change change) {
    for (String path : change.paths()) {
      boolean renames = request.operation() == Operation.RENAME;
      if (renames
          && (path.equals(walks.get(0).reached()) || request.flags().contains(Flag.EXCHANGE))) {
        copy.takeTree(path);
      } else if (renames || request.operation() == Operation.RMDIR) {
        copy.takeToRemove(path);
      } else {
        copy.take(path);
      }
    }
  }

  /** Copy what is about to be watched, since its changes will be made in the copy. */
  void prepareWatch(Resolver.Walk walk) {
    if (walk.stat().exists()
        && !Paths.within(walk.reached(), sandbox)
        && canCopy(Operation.OPEN, walk.reached())) {
      copy.take(walk.reached());
    }
  }

  /** Give the route on which the kernel ends where the walks do. */
  Confinement.Route of(Request request, List<Resolver.Walk> walks, int thread) {
    List<Resolver.Walk> real = copy.isEmpty() ? null : asItIs.walk(request, thread);
    if (real == null) {
      return Confinement.Route.AS_IT_IS;
    }
    Map<Integer, String> paths = new HashMap<>();
    for (int index = 0; index < walks.size(); index++) {
      Resolver.Walk walk = walks.get(index);
      if (!walk.whole()) {
        return new Confinement.Fail(whyUnreached(walk));
      }
      String place = place(request, walk.reached());
      if (!Change.isNameless(real.get(index).reached())
          && !(real.get(index).whole() && real.get(index).reached().equals(place))) {
        PathArgument given = request.paths().get(index);
        paths.put(index, place + (given.endsInDot() ? "/." : given.endsInDirectory() ? "/" : ""));
      }
    }
    if (paths.isEmpty()) {
      return Confinement.Route.AS_IT_IS;
    }
    return request.flags().contains(Flag.CONFINED)
            && request.paths().get(0).directory() != PathArgument.CWD
        ? beneath(request.paths().get(0).directory(), walks.get(0), thread)
        : new Confinement.Redirect(paths);
  }

  private String place(Request request, String path) {
    if (request.operation() == Operation.OPEN) {
      copy.completeListing(path);
    }
    // From the original, the paths of all that is unchanged need no detour.
    return request.operation() == Operation.CHDIR && copy.isPartial(path)
        ? path
        : copy.stored(path);
  }

  /**
   * An {@code openat2} that must stay beneath its descriptor takes no other path. So its whole way
   * is copied, and it starts in the copy.
   */
  private Confinement.Route beneath(int descriptor, Resolver.Walk walk, int thread) {
    String held =
        Objects.requireNonNullElse(Fs.readLink("/proc/" + thread + "/fd/" + descriptor), sandbox);
    String start = copy.shown(held);
    Stream.concat(Stream.of(start), walk.hops().stream().map(Resolver.Hop::path))
        .filter(path -> !Paths.within(path, sandbox) && canCopy(Operation.OPEN, path))
        .forEach(copy::take);
    copy.completeListing(walk.reached());
    return reopening(descriptor, held);
  }

  /** Give the route on which a descriptor stands for the copy of the file that it holds. */
  Confinement.Route reopening(int descriptor, String held) {
    String path = copy.shown(held);
    copy.completeListing(path);
    return copy.stored(path).equals(held)
        ? Confinement.Route.AS_IT_IS
        : new Confinement.Reopen(descriptor, copy.stored(path));
  }
}
