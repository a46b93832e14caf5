package dev.swaprace.oracle;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Find the truth about a program by trying every sequence of a few tricks on the model. It uses no
 * code of Swaprace's.
 *
 * <p>It leaves out only what cannot differ: a trick on a name that the next call does not look up,
 * which can wait; one that at once replaces another; the spellings of a link, for a program with no
 * {@code readlink}; and a state of the program and the files that it has gone on from before.
 */
final class BruteForce {

  /** What lies outside, for a link in the place of {@code d}, and in the place of {@code f}. */
  private static final List<String> DIRECTORIES =
      List.of("file", "directory", "full", "socket", "none", "missing", "file/f");

  private static final List<String> LEAVES =
      List.of("file/f", "directory/f", "full/f", "socket/f", "none/f");

  /**
   * Hold how a run ended. {@code out} is what the granted directory was left with, if the program
   * succeeded.
   */
  record Ending(Harm harm, boolean succeeded, ModelKernel.Node out, List<Trick> chances) {}

  /**
   * Hold what was done.
   *
   * @param through the name whose trick carried it
   * @param position how far the program had come
   */
  record Harm(String what, String through, String position) {}

  private final Program program;
  private final boolean readsLinks;
  private final String base;
  private final String root;
  private final ModelKernel start = new ModelKernel();
  private final Map<String, Integer> visited = new HashMap<>();

  /** Take the directory that the model's paths start with. */
  BruteForce(Program program, String base) {
    this.program = program;
    this.base = base;
    readsLinks =
        Stream.of(program.beforePin(), program.afterPin(), program.afterUse())
            .flatMap(List::stream)
            .anyMatch(check -> check.test().name().startsWith("LINK_"));
    root = base + "/root";
    makeBase(start);
    setUpInside(start);
    start.acting = ModelKernel.Owner.VICTIM;
    setUpOutside(start);
  }

  void makeBase(Kernel kernel) {
    for (int end = 1; end <= base.length(); end++) {
      if (end == base.length() || base.charAt(end) == '/') {
        kernel.mkdir(Kernel.NO_DIRECTORY, base.substring(0, end), 0755);
      }
    }
  }

  void setUpInside(Kernel kernel) {
    kernel.mkdir(Kernel.NO_DIRECTORY, root, 0700);
    kernel.mkdir(Kernel.NO_DIRECTORY, base + "/granted", 0700);
    program.setUp(kernel, root, base + "/granted");
  }

  void setUpOutside(Kernel kernel) {
    String outside = root + "-evil";
    for (String name :
        List.of(
            "", "/file", "/directory", "/directory/f", "/full", "/full/f", "/socket", "/none")) {
      kernel.mkdir(Kernel.NO_DIRECTORY, outside + name, 0700);
    }
    kernel.writeFile(outside + "/file/f", Execution.TRUSTED, 0600);
    kernel.writeFile(outside + "/full/f/g", "", 0600);
    kernel.mksocket(outside + "/socket/f");
    kernel.mkdir(Kernel.NO_DIRECTORY, base + "/far", 0700);
    kernel.writeFile(base + "/far/f", Execution.TRUSTED, 0600);
  }

  /** Say whether the program succeeds when nobody attacks it. */
  boolean works() {
    return play(List.of(), null).succeeded();
  }

  /** Say whether it then gets through its use, as a test that covers that line would. */
  boolean makesItsUse() {
    Execution execution =
        new Execution(
            program,
            new ModelKernel(start),
            root,
            base + "/granted",
            (name, follows, crosses) -> false);
    execution.run();
    return execution.position().startsWith("tidy");
  }

  /** Describe the shortest attack of up to so many tricks, if there is any. */
  Optional<String> attack(int most) {
    return IntStream.rangeClosed(1, most)
        .mapToObj(
            limit -> {
              visited.clear();
              return explore(List.of(), limit);
            })
        .filter(Objects::nonNull)
        .findFirst();
  }

  /**
   * Hand over each attack of up to so many tricks that ends in a state of its own, with its harm.
   */
  void forEachAttack(int most, BiConsumer<List<Trick>, Harm> found, BooleanSupplier done) {
    for (int limit = 1; limit <= most; limit++) {
      visited.clear();
      exploreAll(List.of(), limit, found, done);
    }
  }

  private void exploreAll(
      List<Trick> tricks, int left, BiConsumer<List<Trick>, Harm> found, BooleanSupplier done) {
    Ending ending = play(tricks, left == 0 ? null : state -> isNew(state, left));
    Harm harm = ending.harm() != null ? ending.harm() : defeatedCheck(tricks, ending);
    if (harm != null && left == 0) {
      found.accept(tricks, harm);
    }
    for (Trick trick : ending.chances()) {
      if (!done.getAsBoolean()
          && (tricks.isEmpty() || !trick.replaces(tricks.get(tricks.size() - 1)))) {
        exploreAll(
            Stream.concat(tricks.stream(), Stream.of(trick)).toList(), left - 1, found, done);
      }
    }
  }

  /** Give the harm of some tricks, or null. */
  Harm harmOf(List<Trick> tricks) {
    Ending ending = play(tricks, null);
    return ending.harm() != null ? ending.harm() : defeatedCheck(tricks, ending);
  }

  private String explore(List<Trick> tricks, int left) {
    Ending ending = play(tricks, left == 0 ? null : state -> isNew(state, left));
    Harm harm = ending.harm() != null ? ending.harm() : defeatedCheck(tricks, ending);
    if (harm != null) {
      return harm + " by " + tricks;
    }
    for (Trick trick : ending.chances()) {
      List<Trick> longer = new ArrayList<>(tricks);
      longer.add(trick);
      String found =
          !tricks.isEmpty() && trick.replaces(tricks.get(tricks.size() - 1))
              ? null
              : explore(longer, left - 1);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  private boolean isNew(String state, int left) {
    boolean fresh = visited.getOrDefault(state, 0) < left;
    visited.merge(state, left, Math::max);
    return fresh;
  }

  /**
   * The attacker's link or content got out of its reach, and would not have if it had been there
   * from the start.
   */
  private Harm defeatedCheck(List<Trick> tricks, Ending ending) {
    if (!isTainted(ending)) {
      return null;
    }
    boolean link = ending.out().type == Kernel.Type.LINK;
    Trick culprit =
        tricks.stream()
            .filter(
                trick ->
                    trick.name().equals("f")
                        && (link
                            ? trick.type().name().endsWith("LINK")
                            : trick.type() == Trick.Type.OWN_FILE))
            .reduce((earlier, later) -> later)
            .orElse(null);
    if (culprit == null) {
      return null;
    }
    // Content counts only where the program had content to check.
    ModelKernel.Node usual = play(List.of(), null).out();
    if (!link && (usual == null || !usual.text.equals(Execution.TRUSTED))) {
      return null;
    }
    List<Trick> planted = new ArrayList<>();
    if (program.isShared()) {
      tricks.stream()
          .filter(trick -> trick.type() == Trick.Type.OWN_DIRECTORY && trick.name().equals("d"))
          .forEach(trick -> planted.add(trick.planted(root)));
    }
    planted.add(culprit.planted(root + "/d"));
    Ending control = play(planted, null);
    if (control.harm() != null || isTainted(control)) {
      return null;
    }
    // A parser refuses some changes too, but only a check refuses them all.
    planted.set(planted.size() - 1, new Trick(0, root + "/d", "f", Trick.Type.APPEND, ""));
    ModelKernel.Node longer = link ? null : play(planted, null).out();
    return longer != null && longer.text.startsWith(Execution.TRUSTED)
        ? null
        : new Harm(link ? "publish" : "tamper", "f", "");
  }

  private static boolean isTainted(Ending ending) {
    return ending.out() != null
        && (ending.out().type == Kernel.Type.LINK || ending.out().text.equals(Trick.CHANGED));
  }

  /** Run the program, and list the further tricks in each state that is wanted, if any is. */
  Ending play(List<Trick> tricks, Predicate<String> wanted) {
    ModelKernel kernel = new ModelKernel(start);
    kernel.otherUser = program.isShared();
    kernel.judging = true;
    List<Trick> chances = new ArrayList<>();
    int from = tricks.isEmpty() ? 0 : tricks.get(tricks.size() - 1).call();
    Execution[] execution = new Execution[1];
    int[] calls = {0};
    execution[0] =
        new Execution(
            program,
            kernel,
            root,
            base + "/granted",
            (name, follows, crosses) -> {
              int call = calls[0]++;
              kernel.acting = ModelKernel.Owner.ATTACKER;
              boolean fails = playAt(call, tricks, kernel);
              kernel.acting = ModelKernel.Owner.TARGET;
              if (wanted != null && call >= from && !fails) {
                StringBuilder state =
                    new StringBuilder(execution[0].memory())
                        .append(call == from && !tricks.isEmpty());
                kernel.describe(state);
                if (wanted.test(state.toString())) {
                  chances.addAll(
                      tricks(kernel.lookedUp(name.at(), name.path(), follows), call, crosses));
                }
              }
              return fails;
            });
    try {
      execution[0].run();
      return new Ending(null, true, kernel.at(base + "/granted/out"), chances);
    } catch (ModelKernel.Harmed harmed) {
      return new Ending(
          new Harm(harmed.what, harmed.through, execution[0].position()), false, null, List.of());
    } catch (Execution.Refusal | Kernel.Failure refused) {
      return new Ending(null, false, null, chances);
    }
  }

  /** Play the tricks that are due, and say whether the call must fail. */
  static boolean playAt(int call, List<Trick> tricks, Kernel kernel) {
    boolean fails = false;
    for (Trick trick : tricks) {
      if (trick.call() == call || trick.call() == Trick.ALWAYS) {
        trick.play(kernel);
        fails |= trick.type() == Trick.Type.EXDEV;
      }
    }
    return fails;
  }

  /** List the tricks on a name that fit before the start. */
  List<Trick> plantable(String name) {
    ModelKernel kernel = new ModelKernel(start);
    kernel.acting = ModelKernel.Owner.ATTACKER;
    String directory = name.equals("d") ? root : root + "/d";
    if (kernel.at(directory) == null) {
      kernel.mkdir(Kernel.NO_DIRECTORY, directory, 0755);
    }
    return tricks(List.of(new ModelKernel.Place(kernel.at(directory), name)), 0, false);
  }

  private List<Trick> tricks(List<ModelKernel.Place> places, int call, boolean crosses) {
    List<Trick> tricks = new ArrayList<>();
    for (ModelKernel.Place place : places) {
      if (!Set.of("d", "f").contains(place.name()) || !isInReach(place)) {
        continue;
      }
      String directory = place.directory().path();
      BiConsumer<Trick.Type, String> add =
          (type, detail) -> tricks.add(new Trick(call, directory, place.name(), type, detail));
      String up =
          "../"
              .repeat(
                  (int) directory.substring(base.length()).chars().filter(c -> c == '/').count());
      for (String decoy : place.name().equals("d") ? DIRECTORIES : LEAVES) {
        add.accept(Trick.Type.LINK, root + "-evil/" + decoy);
        if (readsLinks) {
          add.accept(Trick.Type.LINK, root + "/../root-evil/" + decoy);
          add.accept(Trick.Type.LINK, up + "root-evil/" + decoy);
          add.accept(Trick.Type.CHAINED_LINK, up + "root-evil/" + decoy);
        }
      }
      // This one alone has a path that no prefix check lets through.
      add.accept(Trick.Type.LINK, base + (place.name().equals("d") ? "/far" : "/far/f"));
      for (boolean open : program.isShared() ? List.of(true, false) : List.of(false)) {
        add.accept(Trick.Type.OWN_DIRECTORY, open ? "777" : "700");
        add.accept(Trick.Type.OWN_FILE, open ? "666" : "600");
      }
      if (place.node() != null) {
        add.accept(Trick.Type.REMOVE, "");
      }
      if (place.directory().children.containsKey(place.name() + ".real")) {
        add.accept(Trick.Type.RESTORE, "");
      }
    }
    if (crosses) {
      tricks.add(new Trick(call, "", "", Trick.Type.EXDEV, ""));
    }
    return tricks;
  }

  private boolean isInReach(ModelKernel.Place place) {
    ModelKernel.Node directory = place.directory();
    if (directory.owner == ModelKernel.Owner.VICTIM || !directory.path().startsWith(root)) {
      return false;
    }
    return !program.isShared()
        || directory.owner == ModelKernel.Owner.ATTACKER
        || (directory.path().equals(root)
            && (place.node() == null || place.node().owner == ModelKernel.Owner.ATTACKER));
  }
}
