package dev.swaprace.oracle;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Run a program once, on either kernel. */
final class Execution {
  static final String TRUSTED = "trusted";

  /** Hears of each call that takes a path, just before it is made. */
  interface Hook {
    /** Return true to make a rename between the root and the granted directory fail with EXDEV. */
    boolean before(Name name, boolean follows, boolean crosses);
  }

  record Name(int at, String path) {}

  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal() {
      super("refused", null, false, false);
    }
  }

  private final Program program;
  private final Kernel kernel;
  private final String root;
  private final String granted;
  private final Hook hook;
  private final String directory;
  private final List<Integer> opened = new ArrayList<>();

  /**
   * By 0 for {@code d} and 1 for {@code f}: the open descriptor, and the inode that an earlier look
   * gave.
   */
  private final int[] held = {-1, -1};

  private final long[] remembered = {-1, -1};
  private int rootDescriptor;
  private String bytes;
  private String position = "";

  Execution(Program program, Kernel kernel, String root, String granted, Hook hook) {
    this(program, kernel, root, "d", granted, hook);
  }

  /** Work on another directory than {@code d}. */
  Execution(
      Program program, Kernel kernel, String root, String directory, String granted, Hook hook) {
    this.directory = directory;
    this.program = program;
    this.kernel = kernel;
    this.root = root;
    this.granted = granted;
    this.hook = hook;
  }

  /** Say how far it has come. */
  String position() {
    return position;
  }

  /** Write down what it remembers. */
  String memory() {
    return position + Arrays.toString(held) + Arrays.toString(remembered) + bytes;
  }

  void run() {
    try {
      rootDescriptor = open(new Name(Kernel.NO_DIRECTORY, root), Kernel.Open.DIRECTORY);
      stat(new Name(rootDescriptor, "version"), false);
      makeDirectory();
      prepare();
      check(program.beforePin(), "before");
      if (program.pin() != Program.Pin.NONE) {
        position = "pin";
        hold(
            0,
            open(
                name(false, Program.Spelling.AT),
                Kernel.Open.DIRECTORY,
                program.pin() == Program.Pin.NOFOLLOW
                    ? Kernel.Open.NOFOLLOW
                    : Kernel.Open.DIRECTORY));
      }
      check(program.afterPin(), "pinned");
      if (passesGuard() && lookAndUse()) {
        finish();
        tidy();
      }
    } catch (Refusal | Kernel.Failure stopped) {
      if (!program.quiet()) {
        throw stopped;
      }
    } finally {
      opened.forEach(kernel::close);
    }
  }

  private void makeDirectory() {
    try {
      if (program.isShared()) {
        Name directory = announce(name(false, program.spelling()), false);
        kernel.mkdir(directory.at(), directory.path(), 0700);
      }
    } catch (Kernel.Failure failure) {
      require(
          program.setting() == Program.Setting.SHARED_MKDIR_P
              && failure.errno == Kernel.Failure.EEXIST);
    }
  }

  private void prepare() {
    position = "prepare";
    Name file = name(true, program.spelling());
    switch (program.habits().before()) {
      case MAKEDIRS -> makeDirectories();
      case REMOVE -> {
        try {
          kernel.unlink(announce(file, false).at(), file.path());
        } catch (Kernel.Failure failure) {
          require(failure.errno == Kernel.Failure.ENOENT);
        }
      }
      case PARSE_HEADER ->
          require(
              kernel
                  .read(
                      open(
                          file,
                          program.follows()
                              ? new Kernel.Open[0]
                              : new Kernel.Open[] {Kernel.Open.NOFOLLOW}))
                  .startsWith(TRUSTED.substring(0, 1)));
      default -> {}
    }
  }

  private void makeDirectories() {
    Name made = name(false, program.spelling());
    try {
      kernel.mkdir(announce(made, false).at(), made.path(), 0700);
    } catch (Kernel.Failure failure) {
      require(!isAbsentOr(stat(made, true), status -> status.type() != Kernel.Type.DIRECTORY));
    }
  }

  private boolean lookAndUse() {
    position = "look";
    Habits.Look look = program.habits().look();
    Kernel.Status found =
        look == Habits.Look.NONE ? null : stat(name(true, program.spelling()), true);
    require(look != Habits.Look.REFUSE_IF_EXISTS || found == null);
    if (look == Habits.Look.TWO_BRANCHES && found != null) {
      return tryUse();
    }
    boolean skips =
        look == Habits.Look.SKIP_UNLESS_FILE
            ? isAbsentOr(found, status -> status.type() != Kernel.Type.FILE)
            : found != null;
    return !skips && tryUse();
  }

  private void tidy() {
    position = "tidy";
    Name file = name(true, program.spelling());
    switch (program.habits().after()) {
      case RENAME ->
          kernel.rename(announce(file, false).at(), file.path(), file.at(), file.path() + "3");
      case CHMOD -> kernel.chmod(announce(file, true).at(), file.path(), 0700);
      case NOTHING -> {}
    }
  }

  private Name name(boolean leaf, Program.Spelling spelling) {
    boolean pinned = leaf && held[0] >= 0;
    int at = pinned ? held[0] : rootDescriptor;
    String relative = pinned ? "f" : leaf ? directory + "/f" : directory;
    return switch (spelling) {
      case ABSOLUTE -> new Name(Kernel.NO_DIRECTORY, root + "/" + directory + (leaf ? "/f" : ""));
      case AT -> new Name(at, relative);
      case PROC -> new Name(Kernel.NO_DIRECTORY, "/proc/self/fd/" + at + "/" + relative);
    };
  }

  private Name announce(Name name, boolean follows) {
    hook.before(name, follows, false);
    position += ".";
    return name;
  }

  private int open(Name name, Kernel.Open... wanted) {
    Set<Kernel.Open> flags = EnumSet.noneOf(Kernel.Open.class);
    flags.addAll(List.of(wanted));
    announce(name, !flags.contains(Kernel.Open.NOFOLLOW) && !flags.contains(Kernel.Open.EXCLUSIVE));
    int descriptor = kernel.open(name.at(), name.path(), flags, 0600);
    opened.add(descriptor);
    return descriptor;
  }

  private void hold(int which, int descriptor) {
    held[which] = descriptor;
    require(remembered[which] < 0 || remembered[which] == kernel.fstat(descriptor).inode());
  }

  /** Return null if there is no such name. */
  private Kernel.Status stat(Name name, boolean follow) {
    try {
      return kernel.stat(announce(name, follow).at(), name.path(), follow);
    } catch (Kernel.Failure failure) {
      require(failure.errno == Kernel.Failure.ENOENT);
      return null;
    }
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw new Refusal();
    }
  }

  private void check(List<Program.Check> checks, String stage) {
    for (int i = 0; i < checks.size(); i++) {
      position = stage + i;
      require(passes(checks.get(i)));
    }
  }

  private boolean passes(Program.Check check) {
    int which = check.ofLeaf() ? 1 : 0;
    int descriptor = held[which];
    Name name = name(check.ofLeaf(), check.spelling());
    Program.Test test = check.test();
    return switch (test) {
      case NOT_LINK -> isAbsentOr(stat(name, false), status -> status.type() != Kernel.Type.LINK);
      case NOT_SPECIAL ->
          isAbsentOr(
              stat(name, true),
              status -> status.type() == (check.ofLeaf() ? expectedType() : Kernel.Type.DIRECTORY));
      case REAL_PATH_IN_ROOT -> realPath(check.ofLeaf()).startsWith(root + "/");
      case REAL_PATH_PREFIX -> realPath(check.ofLeaf()).startsWith(root);
      case LINK_NOT_ABSOLUTE -> isNoLinkOr(name, text -> !text.startsWith("/"));
      case LINK_TEXT_PREFIX -> isNoLinkOr(name, text -> text.startsWith(root + "/"));
      case LINK_LEXICALLY_INSIDE ->
          isNoLinkOr(
              name,
              text ->
                  Path.of(root, check.ofLeaf() ? directory : "")
                      .resolve(text)
                      .normalize()
                      .startsWith(root));
      case REMEMBER_STAT, REMEMBER_LSTAT ->
          isAbsentOr(
              stat(name, test == Program.Test.REMEMBER_STAT),
              status -> {
                remembered[which] = status.inode();
                return true;
              });
      case SAME_AS_STAT, SAME_AS_LSTAT ->
          descriptor < 0
              || Optional.ofNullable(stat(name, test == Program.Test.SAME_AS_STAT))
                  .filter(status -> status.inode() == kernel.fstat(descriptor).inode())
                  .isPresent();
      case HELD_IN_ROOT -> descriptor < 0 || kernel.pathOf(descriptor).startsWith(root + "/");
      case HELD_PREFIX -> descriptor < 0 || kernel.pathOf(descriptor).startsWith(root);
      case OWNER_BY_STAT, OWNER_BY_LSTAT ->
          isAbsentOr(stat(name, test == Program.Test.OWNER_BY_STAT), Kernel.Status::mine);
      case HELD_OWNER -> descriptor < 0 || kernel.fstat(descriptor).mine();
      case MODE_BY_LSTAT -> isAbsentOr(stat(name, false), status -> (status.mode() & 022) == 0);
      case HELD_MODE -> descriptor < 0 || (kernel.fstat(descriptor).mode() & 077) == 0;
      case CONTENT ->
          kernel.read(open(name(true, check.spelling()), Kernel.Open.NOFOLLOW)).equals(TRUSTED);
      case BYTES_READ ->
          held[1] < 0 || program.use() != Program.Use.READ || content().equals(TRUSTED);
      case ARRIVED_NOT_LINK ->
          isAbsentOr(
              stat(new Name(Kernel.NO_DIRECTORY, granted + "/out"), false),
              status -> status.type() != Kernel.Type.LINK);
    };
  }

  private Kernel.Type expectedType() {
    return program.leaf() == Program.Leaf.MISSING
        ? Kernel.Type.FILE
        : Kernel.Type.valueOf(program.leaf().name());
  }

  private static boolean isAbsentOr(Kernel.Status status, Predicate<Kernel.Status> test) {
    return status == null || test.test(status);
  }

  private boolean isNoLinkOr(Name name, Predicate<String> test) {
    try {
      return test.test(kernel.readlink(announce(name, false).at(), name.path()));
    } catch (Kernel.Failure failure) {
      return failure.errno == Kernel.Failure.EINVAL || failure.errno == Kernel.Failure.ENOENT;
    }
  }

  /** A name that is missing is judged by its directory. */
  private String realPath(boolean leaf) {
    try {
      return kernel.realpath(announce(name(leaf, Program.Spelling.ABSOLUTE), true).path());
    } catch (Kernel.Failure failure) {
      require(leaf && failure.errno == Kernel.Failure.ENOENT);
      return realPath(false);
    }
  }

  private boolean passesGuard() {
    position = "guard";
    Name name = name(true, program.spelling());
    return switch (program.guard()) {
      case NONE -> true;
      case IF_EXISTS -> stat(name, true) != null;
      case IF_REGULAR ->
          !isAbsentOr(stat(name, false), status -> status.type() != Kernel.Type.FILE);
      case IF_ABSENT -> stat(name, false) == null;
    };
  }

  /** Say whether the use, or its fallback, went through. A use that fails is no refusal. */
  private boolean tryUse() {
    Name name = name(true, program.spelling());
    position = "use";
    try {
      use(name, program.follows());
      return true;
    } catch (Kernel.Failure failure) {
      position = "fallback" + failure.errno;
      try {
        return fallBack(name, failure.errno);
      } catch (Kernel.Failure again) {
        return false;
      }
    }
  }

  private boolean fallBack(Name name, int errno) {
    if (errno == Kernel.Failure.ENOENT
        && program.habits().before() == Habits.Before.MKDIR_AND_RETRY) {
      makeDirectories();
      use(name, program.follows());
      return true;
    }
    boolean inTheWay = errno == Kernel.Failure.ELOOP || errno == Kernel.Failure.EEXIST;
    switch (program.fallback()) {
      case UNLINK_AND_RETRY -> {
        if (inTheWay) {
          kernel.unlink(announce(name, false).at(), name.path());
          use(name, true);
        }
        return inTheWay;
      }
      case RETRY_BY_PATH -> {
        if (errno == Kernel.Failure.ENOENT) {
          use(name(true, Program.Spelling.ABSOLUTE), program.follows());
        }
        return errno == Kernel.Failure.ENOENT;
      }
      case COPY, COPY_NOFOLLOW -> {
        Kernel.Open last =
            program.fallback() == Program.Fallback.COPY ? Kernel.Open.WRITE : Kernel.Open.NOFOLLOW;
        if (errno == Kernel.Failure.EXDEV && program.use() == Program.Use.MOVE_IN) {
          kernel.write(
              open(name, Kernel.Open.WRITE, Kernel.Open.CREATE, Kernel.Open.TRUNCATE, last), "new");
        }
        return false;
      }
      default -> {
        return false;
      }
    }
  }

  private void use(Name name, boolean follows) {
    Kernel.Open[] flags =
        switch (program.use()) {
          case READ -> new Kernel.Open[] {};
          case LIST -> new Kernel.Open[] {Kernel.Open.DIRECTORY};
          case TRUNCATE ->
              new Kernel.Open[] {Kernel.Open.WRITE, Kernel.Open.CREATE, Kernel.Open.TRUNCATE};
          case UPDATE -> new Kernel.Open[] {Kernel.Open.WRITE};
          case CREATE ->
              new Kernel.Open[] {Kernel.Open.WRITE, Kernel.Open.CREATE, Kernel.Open.EXCLUSIVE};
          default -> null;
        };
    if (flags != null) {
      hold(
          1,
          open(
              name,
              Stream.concat(
                      Stream.of(flags), follows ? Stream.empty() : Stream.of(Kernel.Open.NOFOLLOW))
                  .toArray(Kernel.Open[]::new)));
      return;
    }
    switch (program.use()) {
      case UNLINK -> kernel.unlink(announce(name, false).at(), name.path());
      case RMDIR -> kernel.rmdir(announce(name, false).at(), name.path());
      case MKDIR -> kernel.mkdir(announce(name, false).at(), name.path(), 0700);
      case CHMOD -> kernel.chmod(announce(name, true).at(), name.path(), 0700);
      case RENAME ->
          kernel.rename(announce(name, false).at(), name.path(), name.at(), name.path() + "2");
      case CONNECT ->
          kernel.connect(
              announce(
                      name.at() == Kernel.NO_DIRECTORY ? name : name(true, Program.Spelling.PROC),
                      true)
                  .path());
      case MOVE_OUT ->
          kernel.rename(crossing(name).at(), name.path(), Kernel.NO_DIRECTORY, granted + "/out");
      default ->
          kernel.rename(Kernel.NO_DIRECTORY, granted + "/new", crossing(name).at(), name.path());
    }
  }

  private Name crossing(Name name) {
    if (hook.before(name, false, true)) {
      throw new Kernel.Failure(Kernel.Failure.EXDEV);
    }
    position += ".";
    return name;
  }

  private String content() {
    bytes = bytes == null ? kernel.read(held[1]) : bytes;
    return bytes;
  }

  /** Make the last checks, and then work on the descriptor. */
  private void finish() {
    check(program.afterUse(), "after");
    position = "finish";
    switch (program.use()) {
      case READ, LIST -> kernel.writeFile(granted + "/out", content(), 0600);
      case TRUNCATE, UPDATE, CREATE -> kernel.write(held[1], "written");
      default -> {}
    }
  }
}
