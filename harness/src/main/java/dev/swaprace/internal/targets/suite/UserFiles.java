package dev.swaprace.internal.targets.suite;

import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Recent;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Follow the calls of one process of tests, and say which are made on files that stand for a
 * user's. The first run of a suite and each rerun must agree on that, to cut the same episodes.
 */
final class UserFiles {
  /** Say where a call works. */
  enum Place {
    /** On the system's files or the program's own. */
    NONE,
    /** On a directory that was there before the tests, as when a path through it is resolved. */
    ON_THE_WAY,
    /** On a user's entries: those in the temp directory, those that it has made, or fixtures. */
    USERS;

    /** Say whether a call that works here opens or changes one of them. */
    boolean isUsedBy(Request request) {
      return this != ON_THE_WAY && request.uses();
    }
  }

  private static final int MAX_REMEMBERED = 20_000;

  private final ProgramFiles program;
  private final Map<String, Boolean> made = new Recent<>(MAX_REMEMBERED);

  UserFiles(ProjectCode code) {
    program = new ProgramFiles(code.here());
  }

  /** Take the next call. */
  Place placeOf(Sighting call, Maker maker) {
    Place place = call.temporary() >= 0 ? Place.USERS : Place.NONE;
    for (int index = 0; index < call.paths().size(); index++) {
      place = Collections.max(List.of(place, placeOf(call, index, maker)));
    }
    if (place != Place.NONE && call.request().creates() && !isOnTheWay(call, call.last())) {
      made.put(call.paths().get(call.last()), true);
    }
    return place;
  }

  private Place placeOf(Sighting call, int index, Maker maker) {
    String path = call.paths().get(index);
    if (ProgramFiles.isNoFile(path)) {
      return Place.NONE;
    }
    if (madeAround(path) != null) {
      return Place.USERS;
    }
    if (isOnTheWay(call, index)) {
      return maker.party() == Maker.Party.PRODUCTION && !program.holds(path, call.request(), maker)
          ? Place.ON_THE_WAY
          : Place.NONE;
    }
    return call.request().destructive() || !program.holds(path, call.request(), maker)
        ? Place.USERS
        : Place.NONE;
  }

  private static boolean isOnTheWay(Sighting call, int index) {
    Request request = call.request();
    return call.kinds().get(index) == Kind.DIRECTORY
        && (!request.uses()
            || request.operation() == Operation.MKDIR
            || request.flags().contains(Flag.TMPFILE));
  }

  /** Give the outermost entry at or above a path that this process has made, if there is one. */
  @Nullable String madeAround(String path) {
    String outermost = null;
    for (String at = path; at.length() > 1; at = Paths.parent(at)) {
      outermost = made.get(at) == null ? outermost : at;
    }
    return outermost;
  }
}
