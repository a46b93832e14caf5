package dev.swaprace.oracle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Give the strongest kind of cause that a program has, by the definitions in docs/causes.md. It
 * classifies every attack that the brute force finds, on the model, with no code of Swaprace's.
 */
final class Truth {
  /** The strongest first. */
  enum Kind {
    HOLE,
    DEFEATED,
    WINDOW,
    UNGUARDED,
    SAFE
  }

  private static final String BASE = "/s";
  private static final String ROOT = BASE + "/root";

  /** What stands at a name in one of the runs that are compared. */
  private enum Thing {
    LINK_TO_COPY,
    SQUAT,
    REAL
  }

  /**
   * Hold what came of such a run.
   *
   * @param uses what the program did to that thing, or through it
   * @param way how far it had come at each call
   * @param through the same, for the calls that went through a link to the copy
   * @param played the other tricks that could be played
   * @param unfit those whose call came, and that could not
   * @param stumbled whether it ended at an rmdir of a link, which fails though nothing has checked
   */
  private record Outcome(
      Set<String> uses,
      boolean succeeded,
      Set<String> way,
      Set<String> through,
      Set<Trick> played,
      Set<Trick> unfit,
      boolean stumbled) {
    boolean getsTo(BruteForce.Harm harm) {
      return uses.contains(harm.what())
          || (!Set.of("read", "write").contains(harm.what()) && through.contains(harm.position()));
    }
  }

  private final Program program;
  private final BruteForce attacker;
  private final Map<List<Object>, Boolean> guards = new HashMap<>();
  private final Map<List<Object>, Integer> shortest = new HashMap<>();
  private Kind strongest = Kind.SAFE;
  private String proof = "no attack";

  /** Try up to so many tricks, and stop at an attack of a kind. */
  Truth(Program program, int tricks, Kind enough) {
    this.program = program;
    attacker = new BruteForce(program, BASE);
    attacker.forEachAttack(tricks, this::enter, () -> strongest.compareTo(enough) <= 0);
  }

  Kind kind() {
    return strongest;
  }

  @Override
  public String toString() {
    return strongest + ", " + proof;
  }

  /**
   * A longer attack to the same end has tricks that it does not need, unless only it has a link.
   */
  private void enter(List<Trick> tricks, BruteForce.Harm harm) {
    boolean linked = tricks.stream().anyMatch(Trick::isLink);
    if (shortest.merge(List.of(harm, linked), tricks.size(), Math::min) == tricks.size()) {
      Kind kind = kindOf(tricks, harm);
      if (kind.compareTo(strongest) < 0) {
        strongest = kind;
        proof = harm + " by " + tricks;
      }
    }
  }

  private String harmOf(List<Trick> tricks) {
    BruteForce.Harm harm = attacker.harmOf(tricks);
    return harm == null ? null : harm.what();
  }

  private static List<Trick> without(List<Trick> tricks, Predicate<Trick> dropped) {
    return tricks.stream().filter(dropped.negate()).toList();
  }

  private Kind kindOf(List<Trick> tricks, BruteForce.Harm done) {
    String harm = done.what();
    if (harm.equals("tamper")) {
      return Kind.DEFEATED;
    }
    Map<String, Trick> hostile = new TreeMap<>();
    for (Trick trick : tricks) {
      if (trick.isLink() || (trick.isOwn() && program.isShared())) {
        hostile.put(trick.name(), trick);
      }
    }
    Trick last = hostile.getOrDefault(done.through(), hostile.values().iterator().next());
    boolean guarded = isGuarded(last, tricks, done);
    if (harm.equals("publish")) {
      return guarded ? Kind.DEFEATED : Kind.WINDOW;
    }
    guarded |=
        !harmsIfPlanted(last, List.of())
            && hostile.values().stream().anyMatch(trick -> isGuarded(trick, tricks, done));
    List<Trick> planted = new ArrayList<>(hostile.values().stream().map(Truth::planted).toList());
    without(tricks, trick -> hostile.containsKey(trick.name()))
        .forEach(trick -> planted.add(trick.lasting()));
    String plantedHarm = harmOf(planted);
    if (guarded) {
      // Another trick may do that harm by itself, on a name that this guard is not about.
      return harm.equals(plantedHarm) && attacker.harmOf(planted).through().equals(last.name())
          ? Kind.HOLE
          : Kind.DEFEATED;
    }
    return plantedHarm != null
            || harmsIfPlanted(last, List.of())
            || harmsIfPlanted(last, others(tricks, last))
        ? Kind.UNGUARDED
        : Kind.WINDOW;
  }

  /** Try each trick like a move on its name, and each link above it. */
  private boolean harmsIfPlanted(Trick move, List<Trick> others) {
    return Stream.of(move.name(), move.isLink() ? "d" : move.name())
        .flatMap(name -> attacker.plantable(name).stream())
        .filter(trick -> move.isLink() ? trick.isLink() : trick.isOwn())
        .anyMatch(
            trick -> harmOf(Stream.concat(Stream.of(trick), others.stream()).toList()) != null);
  }

  private static Trick planted(Trick trick) {
    return trick.planted(trick.name().equals("d") ? ROOT : ROOT + "/d");
  }

  private static List<Trick> others(List<Trick> tricks, Trick move) {
    return without(tricks, trick -> trick.name().equals(move.name())).stream()
        .map(Trick::lasting)
        .toList();
  }

  /**
   * Say whether, at some moment up to the attack's last, the program keeps a move out and not the
   * real thing.
   */
  private boolean isGuarded(Trick move, List<Trick> tricks, BruteForce.Harm harm) {
    Thing thing = move.isLink() ? Thing.LINK_TO_COPY : Thing.SQUAT;
    List<Trick> others = others(tricks, move);
    int last = tricks.get(tricks.size() - 1).call();
    return guards.computeIfAbsent(
        Arrays.asList(move.name(), move.decoyType(), thing, others, harm, last),
        unused ->
            !run(thing, move, 0, others).getsTo(harm)
                && IntStream.rangeClosed(0, last)
                    .anyMatch(
                        call ->
                            keepsOut(
                                run(thing, move, call, others),
                                run(Thing.REAL, move, call, others),
                                harm)));
  }

  private static boolean keepsOut(Outcome hostile, Outcome real, BruteForce.Harm harm) {
    // No trick is played among the victim's files, so one of those may tell the two runs apart.
    if (hostile.getsTo(harm)
        || hostile.stumbled()
        || !Collections.disjoint(hostile.unfit(), real.played())) {
      return false;
    }
    if (hostile.uses().isEmpty() && real.uses().isEmpty()) {
      return (real.succeeded() && !hostile.succeeded()) || !hostile.way().containsAll(real.way());
    }
    return (real.uses().contains(harm.what())
        || (Set.of("read").containsAll(hostile.uses())
            && !hostile.uses().containsAll(real.uses())));
  }

  private Outcome run(Thing thing, Trick move, int before, List<Trick> others) {
    ModelKernel kernel = new ModelKernel();
    attacker.makeBase(kernel);
    attacker.setUpInside(kernel);
    kernel.acting = ModelKernel.Owner.VICTIM;
    attacker.setUpOutside(kernel);
    kernel.otherUser = program.isShared();
    kernel.judging = true;
    Set<String> uses = new HashSet<>();
    Set<String> way = new HashSet<>();
    Set<String> through = new HashSet<>();
    Set<Trick> played = new HashSet<>();
    Set<Trick> unfit = new HashSet<>();
    ModelKernel.Node[] placed = new ModelKernel.Node[1];
    kernel.harms =
        (what, node) -> {
          // To move the thing itself is what a link would suffer too.
          if (node == placed[0]
              ? !what.equals("take") || thing == Thing.SQUAT
              : placed[0] != null && node.parent == placed[0]) {
            uses.add(what);
          }
        };
    int[] calls = {0};
    Execution[] execution = new Execution[1];
    execution[0] =
        new Execution(
            program,
            kernel,
            ROOT,
            BASE + "/granted",
            (path, follows, crosses) -> {
              kernel.acting = ModelKernel.Owner.ATTACKER;
              others.stream()
                  .filter(trick -> trick.call() == calls[0])
                  .forEach(trick -> (trick.fits(kernel) ? played : unfit).add(trick));
              boolean fails = BruteForce.playAt(calls[0], others, kernel);
              if (calls[0]++ == before) {
                placed[0] = place(thing, move, before == 0, kernel);
              }
              kernel.acting = ModelKernel.Owner.TARGET;
              way.add(execution[0].position());
              if (thing == Thing.LINK_TO_COPY
                  && kernel.lookedUp(path.at(), path.path(), follows).stream()
                      .anyMatch(
                          place ->
                              placed[0] != null
                                  && (place.directory() == placed[0]
                                      || place.node() == placed[0]))) {
                through.add(execution[0].position() + ".");
              }
              return fails;
            });
    try {
      execution[0].run();
    } catch (Execution.Refusal | Kernel.Failure refused) {
      return new Outcome(uses, false, way, through, played, unfit, false);
    }
    ModelKernel.Node out = kernel.at(BASE + "/granted/out");
    if (out != null && (out == placed[0] || out.type == Kernel.Type.LINK)) {
      uses.add("publish");
    }
    return new Outcome(
        uses,
        true,
        way,
        through,
        played,
        unfit,
        thing == Thing.LINK_TO_COPY
            && move.name().equals("f")
            && program.use() == Program.Use.RMDIR
            && execution[0].position().equals("fallback" + Kernel.Failure.ENOTDIR));
  }

  /** Put a thing at a name, and give the file or directory that the program then gets at. */
  private ModelKernel.Node place(Thing thing, Trick move, boolean atStart, ModelKernel kernel) {
    String name = move.name();
    String directory = name.equals("d") ? ROOT : ROOT + "/d";
    if (atStart && kernel.at(directory) == null) {
      kernel.mkdir(Kernel.NO_DIRECTORY, directory, 0755);
    }
    ModelKernel.Node parent = kernel.at(directory);
    if (parent == null || parent.type != Kernel.Type.DIRECTORY) {
      return null;
    }
    ModelKernel.Node original = parent.children.get(name);
    // In a shared directory, what the program has made is out of reach.
    if (program.isShared()
        && (original != null || (name.equals("f") && parent.owner != ModelKernel.Owner.ATTACKER))) {
      return null;
    }
    parent.children.remove(name);
    Kernel.Type type =
        name.equals("d")
                || Set.of(Program.Use.LIST, Program.Use.RMDIR, Program.Use.MKDIR)
                    .contains(program.use())
            ? Kernel.Type.DIRECTORY
            : Kernel.Type.FILE;
    // Where the attack's decoy is of another kind than the entry, both runs use that kind.
    if (move.decoyType() != null) {
      type = move.decoyType();
      original = original != null && original.type == type ? original : null;
    }
    return switch (thing) {
      case REAL -> kernel.copyForVictim(original, type, parent, name);
      case LINK_TO_COPY -> {
        kernel.symlink(BASE + "/far/copy", directory + "/" + name);
        yield kernel.copyForVictim(original, type, kernel.at(BASE + "/far"), "copy");
      }
      case SQUAT -> {
        new Trick(
                0,
                directory,
                name,
                type == Kernel.Type.FILE ? Trick.Type.OWN_FILE : Trick.Type.OWN_DIRECTORY,
                "777")
            .play(kernel);
        yield parent.children.get(name);
      }
    };
  }
}
