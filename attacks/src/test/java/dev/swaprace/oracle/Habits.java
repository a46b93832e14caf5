package dev.swaprace.oracle;

import java.util.stream.Stream;

/**
 * What ordinary code does round its use of a file. None of it is a guard.
 *
 * @param startsEmpty whether {@code d} is missing at the start
 */
record Habits(boolean startsEmpty, Before before, Look look, After after) {
  static final Habits NONE = new Habits(false, Before.NOTHING, Look.NONE, After.NOTHING);

  enum Before {
    NOTHING,
    /** Makes {@code d}, and goes on if a directory is there. */
    MAKEDIRS,
    /** Makes {@code d} if the use finds it missing, and tries again. */
    MKDIR_AND_RETRY,
    REMOVE,
    /** Reads {@code f}, and refuses it if its first letter is wrong. */
    PARSE_HEADER
  }

  /** A look at {@code f} that follows links. */
  enum Look {
    NONE,
    SKIP_IF_EXISTS,
    REFUSE_IF_EXISTS,
    SKIP_UNLESS_FILE,
    /** Makes the use from another line, if {@code f} exists. */
    TWO_BRANCHES
  }

  enum After {
    NOTHING,
    RENAME,
    CHMOD
  }

  Stream<Habits> fewer() {
    return Stream.of(
            new Habits(false, before, look, after),
            new Habits(startsEmpty, Before.NOTHING, look, after),
            new Habits(startsEmpty, before, Look.NONE, after),
            new Habits(startsEmpty, before, look, After.NOTHING))
        .filter(other -> !other.equals(this));
  }
}
