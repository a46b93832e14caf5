package dev.swaprace.internal.model.call;

import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.List;

/**
 * Say why a call will fail on one of its paths. The kernel does not tell the result of a call that
 * it stopped, so this is worked out from what the path holds just before.
 */
public enum Obstacle {
  NONE,
  /** A directory on the way is missing, or is none. */
  NO_PARENT,
  MISSING,
  TAKEN,
  WRONG_KIND,
  /** The path, as it was given, is longer than Linux takes. */
  TOO_LONG,
  /** The mode forbids it. */
  DENIED,
  /** The call is an {@code openat2} that does not follow this link. */
  CONFINED;

  /** Judge the path at this index. A privileged caller is not bound by modes. */
  public static Obstacle of(
      Request request, List<Resolver.Walk> walks, int index, boolean privileged) {
    Obstacle forAnyone = forAnyone(request, walks, index);
    return forAnyone == NONE && !privileged && Modes.forbid(request, walks, index)
        ? DENIED
        : forAnyone;
  }

  private static Obstacle forAnyone(Request request, List<Resolver.Walk> walks, int index) {
    Resolver.Walk walk = walks.get(index);
    if (Fs.isTooLong(request.paths().get(index).path())) {
      return TOO_LONG;
    }
    if (!walk.whole()) {
      return NO_PARENT;
    }
    if (walk.kind() == Kind.MISSING) {
      return request.makesName(index) ? NONE : MISSING;
    }
    if (request.needsFreeName(index)) {
      return TAKEN;
    }
    if (request.operation() == Operation.RENAME && index == 1) {
      return (walks.get(0).kind() == Kind.DIRECTORY) == (walk.kind() == Kind.DIRECTORY)
          ? NONE
          : WRONG_KIND;
    }
    if (!suits(request, walk.kind())) {
      return WRONG_KIND;
    }
    return request.operation() == Operation.EXEC
            && walk.stat().exists()
            && (walk.stat().mode() & 0100) == 0
        ? DENIED
        : NONE;
  }

  private static boolean suits(Request request, Kind kind) {
    if (request.needsDirectory()) {
      return kind == Kind.DIRECTORY;
    }
    return switch (request.operation()) {
      case UNLINK, LINK -> kind != Kind.DIRECTORY;
      case TRUNCATE, EXEC -> kind == Kind.FILE;
      case OPEN ->
          !request.opens()
              || (kind != Kind.LINK
                  && kind != Kind.OTHER
                  && (kind != Kind.DIRECTORY || !request.destructive()));
      case READLINK -> kind == Kind.LINK;
      case CONNECT -> kind == Kind.OTHER;
      default -> true;
    };
  }
}
