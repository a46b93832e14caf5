package dev.swaprace.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A small program that does one thing to {@code d/f} in its root, with some checks.
 *
 * @param leaf what {@code f} is at the start
 * @param quiet whether it refuses by returning, and not by throwing
 */
record Program(
    Setting setting,
    Leaf leaf,
    List<Check> beforePin,
    Pin pin,
    List<Check> afterPin,
    Guard guard,
    Use use,
    Spelling spelling,
    boolean follows,
    List<Check> afterUse,
    Fallback fallback,
    boolean quiet,
    Habits habits) {
  enum Setting {
    OWN_ROOT,
    /** The root is like {@code /tmp}, and the program makes {@code d} there or gives up. */
    SHARED_MKDIR,
    /** Likewise, but it goes on if {@code d} exists. */
    SHARED_MKDIR_P
  }

  enum Leaf {
    FILE,
    DIRECTORY,
    SOCKET,
    MISSING
  }

  enum Pin {
    NONE,
    FOLLOWING,
    NOFOLLOW
  }

  /** Without a pin, the last two start at a descriptor of the root. */
  enum Spelling {
    ABSOLUTE,
    AT,
    PROC
  }

  /** A look at {@code f} that decides whether the use is made at all. */
  enum Guard {
    NONE,
    IF_EXISTS,
    IF_REGULAR,
    IF_ABSENT
  }

  enum Use {
    READ,
    LIST,
    TRUNCATE,
    UPDATE,
    CREATE,
    UNLINK,
    RMDIR,
    MKDIR,
    CHMOD,
    RENAME,
    CONNECT,
    MOVE_OUT,
    MOVE_IN
  }

  /** What it does when the use fails. */
  enum Fallback {
    NONE,
    UNLINK_AND_RETRY,
    RETRY_BY_PATH,
    COPY,
    COPY_NOFOLLOW
  }

  enum Test {
    NOT_LINK,
    NOT_SPECIAL,
    REAL_PATH_IN_ROOT,
    REAL_PATH_PREFIX,
    LINK_NOT_ABSOLUTE,
    LINK_TEXT_PREFIX,
    LINK_LEXICALLY_INSIDE,
    REMEMBER_STAT,
    REMEMBER_LSTAT,
    SAME_AS_STAT,
    SAME_AS_LSTAT,
    HELD_IN_ROOT,
    HELD_PREFIX,
    OWNER_BY_STAT,
    OWNER_BY_LSTAT,
    HELD_OWNER,
    MODE_BY_LSTAT,
    HELD_MODE,
    CONTENT,
    BYTES_READ,
    ARRIVED_NOT_LINK
  }

  /** A test of {@code f}, or of {@code d}. One of a descriptor that is not open passes. */
  record Check(Test test, boolean ofLeaf, Spelling spelling) {
    @Override
    public String toString() {
      return test + (ofLeaf ? " f " : " d ") + spelling;
    }
  }

  Program with(Habits other) {
    return new Program(
        setting, leaf, beforePin, pin, afterPin, guard, use, spelling, follows, afterUse, fallback,
        quiet, other);
  }

  boolean isShared() {
    return setting != Setting.OWN_ROOT;
  }

  /** List the programs that lack one part of this one. */
  Stream<Program> smaller() {
    Stream<Program> fewerChecks =
        IntStream.range(0, 3)
            .boxed()
            .flatMap(
                list -> {
                  List<Check> checks = List.of(beforePin, afterPin, afterUse).get(list);
                  return IntStream.range(0, checks.size())
                      .mapToObj(
                          dropped -> {
                            List<Check> rest = new ArrayList<>(checks);
                            rest.remove((int) dropped);
                            return new Program(
                                setting,
                                leaf,
                                list == 0 ? rest : beforePin,
                                pin,
                                list == 1 ? rest : afterPin,
                                guard,
                                use,
                                spelling,
                                follows,
                                list == 2 ? rest : afterUse,
                                fallback,
                                quiet,
                                habits);
                          });
                });
    return Stream.concat(
            Stream.concat(fewerChecks, habits.fewer().map(this::with)),
            Stream.of(
                new Program(
                    setting,
                    leaf,
                    beforePin,
                    pin,
                    afterPin,
                    Guard.NONE,
                    use,
                    spelling,
                    follows,
                    afterUse,
                    fallback,
                    quiet,
                    habits),
                new Program(
                    setting,
                    leaf,
                    beforePin,
                    pin,
                    afterPin,
                    guard,
                    use,
                    spelling,
                    follows,
                    afterUse,
                    Fallback.NONE,
                    quiet,
                    habits),
                new Program(
                    setting, leaf, beforePin, pin, afterPin, guard, use, spelling, follows,
                    afterUse, fallback, false, habits)))
        .filter(other -> !other.equals(this));
  }

  /** List the programs that follow a link where this one does not. */
  Stream<Program> lessCareful() {
    return Stream.of(
            new Program(
                setting, leaf, beforePin, pin, afterPin, guard, use, spelling, true, afterUse,
                fallback, quiet, habits),
            new Program(
                setting,
                leaf,
                beforePin,
                pin == Pin.NONE ? pin : Pin.FOLLOWING,
                afterPin,
                guard,
                use,
                spelling,
                follows,
                afterUse,
                fallback,
                quiet,
                habits))
        .filter(other -> !other.equals(this));
  }

  /** Make what it starts from. */
  void setUp(Kernel kernel, String root, String granted) {
    kernel.writeFile(root + "/version", "1", 0600);
    setUpItem(kernel, root + "/d", granted);
  }

  void setUpItem(Kernel kernel, String directory, String granted) {
    kernel.writeFile(granted + "/new", "new", 0600);
    if (isShared() || habits.startsEmpty()) {
      return;
    }
    kernel.mkdir(Kernel.NO_DIRECTORY, directory, 0700);
    switch (leaf) {
      case FILE -> kernel.writeFile(directory + "/f", Execution.TRUSTED, 0600);
      case DIRECTORY -> kernel.mkdir(Kernel.NO_DIRECTORY, directory + "/f", 0700);
      case SOCKET -> kernel.mksocket(directory + "/f");
      case MISSING -> {}
    }
  }
}
