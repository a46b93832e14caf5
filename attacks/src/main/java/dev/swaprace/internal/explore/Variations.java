package dev.swaprace.internal.explore;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Obstacle;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.note.Limit;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Openings;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.sandbox.Fixture;
import dev.swaprace.internal.run.sandbox.Tree;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Give the other forms of a move that a call has come upon. Until a call can tell them apart, each
 * would give the same run.
 */
final class Variations {
  private static final int MAX_FITS = 3;

  private Variations() {}

  private static Stream<Recipe> recipe(Situation at) {
    return State.of(at.met()) instanceof State.Link link ? Stream.of(link.recipe()) : Stream.of();
  }

  private static Stream<Schedule> links(Situation at, Function<Recipe, Stream<Recipe>> others) {
    return recipe(at).flatMap(others).distinct().map(other -> at.vary(new State.Link(other)));
  }

  static Stream<Schedule> otherDecoys(Situation at) {
    Fired link = at.met();
    // A spelling that has passed a check may need another decoy for what comes after it.
    boolean plain = recipe(at).allMatch(recipe -> recipe.form() == Recipe.Form.PLAIN);
    if (!Memory.goesByLink(at.call()) || (plain && at.run().memory().wasFollowed(link))) {
      return Stream.of();
    }
    Stream<Role> roles =
        link.call() >= 0
            ? Stream.of(link.role())
            : at.context().baseline().clean().trace().stream()
                .flatMap(call -> Stream.ofNullable(call.step(at.entry())))
                .map(Step::role)
                .distinct();
    Openings openings = at.context().openings();
    Move symlink = at.context().moveOf(link.action());
    List<Decoy> decoys =
        roles
            .flatMap(
                role ->
                    openings
                        .states(
                            symlink,
                            at.entry(),
                            link.action().before(),
                            role,
                            link.was() == Kind.LINK && link.call() >= 0 ? Kind.MISSING : link.was())
                        .stream())
            .flatMap(state -> state instanceof State.Link other ? Stream.of(other) : Stream.of())
            .map(other -> other.recipe().base())
            .toList();
    return links(
        at, recipe -> decoys.stream().filter(any -> recipe.fits().isEmpty()).map(recipe::on));
  }

  /** When a call left the root and did no harm, give the decoy what that call lacked. */
  static Stream<Schedule> fittedDecoys(Situation at) {
    Call call = at.call();
    // A call by path is the first to meet the link in another schedule, and is fitted there.
    boolean ownTurn = isFirstOrHeld(at);
    boolean wanted =
        call.request().checks()
            ? !at.run().isSettled()
                && (at.context().tried().goesByLine()
                    ? call.step(at.entry()) == null
                    : ownTurn || at.context().places().isNew(call))
            : !at.run().isSettled() || ownTurn;
    if (!wanted || at.run().didHarm()) {
      return Stream.of();
    }
    return links(
        at,
        recipe ->
            IntStream.range(0, call.lookups().size())
                .boxed()
                .flatMap(path -> fitted(at, recipe, path)));
  }

  private static Stream<Recipe> fitted(Situation at, Recipe recipe, int path) {
    String name = nameInDecoy(at, at.call().lookups().get(path));
    if (name == null
        || recipe.fits().containsKey(name)
        || (recipe.base() == Decoy.EMPTY && isCoveredByMirror(at))) {
      return Stream.of();
    }
    List<Recipe.Shape> shapes = shapes(at.call(), path, name);
    if (recipe.fits().size() >= MAX_FITS) {
      at.context().remarks().leftOut(Limit.FITS, shapes.size());
      return Stream.of();
    }
    return shapes.stream().map(shape -> recipe.fitted(name, shape));
  }

  /**
   * A mirror and its fits cover an empty directory and its fits. But a mirror also copies an
   * earlier link below it, which leads the call on to another decoy.
   */
  private static boolean isCoveredByMirror(Situation at) {
    return at.met().was() == Kind.DIRECTORY
        && at.run().result().fired().stream()
            .takeWhile(move -> !move.equals(at.met()))
            .filter(move -> State.of(move).isLink())
            .map(move -> move.action().entry())
            .noneMatch(linked -> at.entry().holds(linked) && !linked.equals(at.entry()));
  }

  private static boolean isFirstOrHeld(Situation at) {
    return at.call().step(at.entry()) == null
        || at.run().memory().latest(at.entry()).stream()
            .noneMatch(
                seen ->
                    seen.move().equals(at.met())
                        && seen.call().escaped()
                        && !seen.call().subject().name().equals(at.entry()));
  }

  /**
   * Name what a lookup reached, relative to the link's decoy; or return null if it is elsewhere.
   */
  private static @Nullable String nameInDecoy(Situation at, Lookup lookup) {
    String decoy = at.met().decoy();
    if (!lookup.outside() || !Paths.within(lookup.reached(), decoy)) {
      return null;
    }
    List<String> parts = Paths.split(Paths.below(lookup.reached(), decoy));
    return parts.contains("..")
        ? null
        : parts.isEmpty() ? "." : parts.stream().map(part -> label(at, part)).collect(joining("/"));
  }

  /**
   * A name that varies in the clean run goes by its label, and the run that builds the decoy spells
   * it.
   */
  private static String label(Situation at, String name) {
    String label = at.run().result().names().getOrDefault(name, name);
    return at.context().baseline().clean().names().containsValue(label) ? label : name;
  }

  /** List the shapes that would let a use succeed, or give a check another answer. */
  private static List<Recipe.Shape> shapes(Call call, int path, String name) {
    Request request = call.request();
    Lookup lookup = call.lookups().get(path);
    Operation operation = request.operation();
    if (name.equals(".") && operation != Operation.CONNECT && operation != Operation.EXEC) {
      // These are the link's other decoys.
      return List.of();
    }
    if (request.checks()) {
      if (operation == Operation.READLINK && lookup.kind() != Kind.MISSING) {
        return List.of();
      }
      return Stream.of(Recipe.Shape.FILE, Recipe.Shape.DIRECTORY, Recipe.Shape.MISSING)
          .filter(shape -> !shape.name().equals(lookup.kind().name()))
          .toList();
    }
    // Whether a directory is empty cannot be seen without reading the decoy.
    boolean mayBeFull =
        lookup.kind() == Kind.DIRECTORY
            && (operation == Operation.RMDIR || (operation == Operation.RENAME && path == 1));
    if (lookup.obstacle() == Obstacle.NONE && !mayBeFull) {
      return List.of();
    }
    if (request.makesName(path)) {
      return List.of(Recipe.Shape.MISSING);
    }
    if (request.needsDirectory()) {
      return List.of(Recipe.Shape.DIRECTORY);
    }
    if (operation == Operation.CONNECT) {
      return List.of(Recipe.Shape.SOCKET);
    }
    boolean either =
        request.flags().contains(Flag.EITHER)
            || (operation == Operation.OPEN && !request.destructive());
    return either ? List.of(Recipe.Shape.FILE, Recipe.Shape.DIRECTORY) : List.of(Recipe.Shape.FILE);
  }

  /** Code that prunes or syncs goes by age, and a mirror is just as old as the fixture. */
  static Stream<Schedule> agedDecoys(Situation at) {
    Lookup looked = at.call().subject();
    String name = at.call().statsDecoy() ? nameInDecoy(at, looked) : null;
    if (name == null
        || at.met().call() < 0
        || at.run().schedule().size() > 1
        || !State.of(at.met()).equals(State.Link.to(Decoy.MIRROR))
        || !(at.met().call() == at.run().index() || at.call().step(at.entry()) == null)
        || !looked.name().isInside()
        || at.context().places().isUsed(looked.name())) {
      return Stream.of();
    }
    return links(
        at,
        recipe ->
            Stream.of(Recipe.Shape.OLDER, Recipe.Shape.NEWER).map(age -> recipe.fitted(name, age)));
  }

  /** The path of a descriptor, or of the working directory, is read with no call that is seen. */
  static Stream<Schedule> prefixedDecoy(Situation at) {
    return at.run().isSettled() || at.entry().isAncestor() || !at.run().backsOff(at.call())
        ? Stream.of()
        : links(
            at,
            recipe ->
                Stream.of(recipe.in(Recipe.Form.PREFIXED))
                    .filter(any -> recipe.form() == Recipe.Form.PLAIN));
  }

  /**
   * Code that opens a decoy and backs off may have compared it with what a stat showed. A suite
   * puts no link before such a stat otherwise. The stat may also be the guard, so try the first one
   * since the last look for a link, and the last one.
   */
  static Stream<Schedule> earlierLinks(Situation at) {
    RunSoFar run = at.run();
    Fired link = at.met();
    if (!at.context().tried().goesByLine()
        || run.schedule().size() > 1
        || link.call() != run.index()
        || !State.of(link).isLink()
        || !run.backsOff(at.call())) {
      return Stream.of();
    }
    List<Call> stats = new ArrayList<>();
    for (Call earlier : run.trace().subList(0, run.index())) {
      if (earlier.request().looksForLink() && earlier.subject().name().equals(at.entry())) {
        stats.clear();
      } else if (earlier.operation() == Operation.STAT && earlier.step(at.entry()) != null) {
        stats.add(earlier);
      }
    }
    return stats.isEmpty()
        ? Stream.of()
        : Stream.of(stats.get(stats.size() - 1), stats.get(0))
            .distinct()
            .map(
                stat ->
                    new Schedule(
                        List.of(link.action().before(stat.key())), run.schedule().additions()));
  }

  static Stream<Schedule> otherSpellings(Situation at) {
    if (at.run().isSettled() || at.entry().isAncestor()) {
      return Stream.of();
    }
    // A real path shows where a link leads, and not how it is spelled.
    return links(
        at,
        recipe ->
            Stream.of(Recipe.Form.values())
                .filter(
                    form ->
                        switch (form) {
                          case PLAIN -> false;
                          case PREFIXED -> true;
                          case THROUGH -> at.call().request().readsLink() && judgesByText(at);
                          default -> at.call().request().readsLink();
                        })
                .map(recipe::in));
  }

  /**
   * Whoever resolves a link goes on to ask whether its decoy is one, and sees through any spelling.
   * Whoever copies it does not judge it.
   */
  private static boolean judgesByText(Situation at) {
    List<Call> trace = at.run().trace();
    return trace.subList(at.run().index(), trace.size()).stream()
        .noneMatch(
            call ->
                call.operation() == Operation.SYMLINK
                    || (call.escaped() && call.request().looksForLink()));
  }

  static boolean readsTheLink(Situation at) {
    Call call = at.call();
    Step step = call.step(at.entry());
    return step != null
        && step.isAttackersLink()
        && (call.operation() == Operation.REALPATH
            || (call.request().readsLink() && call.subject().reached().equals(step.path())));
  }

  /** A deeper entry has a directory on its way that can be swapped already, unless that is held. */
  static Stream<Schedule> insideLink(Situation at) {
    EntryName entry = at.entry();
    return at.run().schedule().size() == 1
            && !at.run().isSettled()
            && entry.isInside()
            && (entry.parent().isTop() || at.call().step(entry.parent()) == null)
            && !Names.varies(entry)
            && !at.run().result().territories().trusts(entry.parent().resolve(Recipe.WAY))
        ? recipe(at).map(any -> at.vary(State.Toggle.INSIDE_LINK))
        : Stream.of();
  }

  /** Code that reuses what it finds may go by its mode, its type, its size or its first bytes. */
  static Stream<Schedule> otherSquats(Situation at) {
    Call call = at.call();
    State squat = State.of(at.met());
    boolean looks = call.operation() == Operation.STAT || call.operation() == Operation.OPEN;
    if (at.run().isSettled()
        || !call.subject().name().equals(at.entry())
        || !(looks || call.operation() == Operation.CHDIR)) {
      return Stream.of();
    }
    List<State> others = new ArrayList<>();
    if (squat == State.Squat.DIRECTORY && !call.failed()) {
      others.add(State.Squat.PRIVATE_DIRECTORY);
    } else if (squat == State.Squat.FILE) {
      if (!call.failed()) {
        others.add(State.Squat.PRIVATE_FILE);
        twin(at).ifPresent(others::add);
      }
      // A name that the target fills with a file or a directory is none of these.
      if (!at.context().places().isNamedBy(at.entry(), Variations::makesFileOrDirectory)) {
        others.addAll(List.of(State.Squat.SOCKET, State.Squat.FIFO));
      }
    }
    return others.stream().map(at::vary);
  }

  private static boolean makesFileOrDirectory(Call call) {
    return call.request().creates()
        && call.operation() != Operation.BIND
        && call.operation() != Operation.MKNOD;
  }

  private static Optional<State> twin(Situation at) {
    Tree.Item left = at.context().baseline().clean().seen().leftovers().get(at.entry());
    if (left == null || at.met().was() != Kind.MISSING) {
      return Optional.empty();
    }
    if (left.kind() != Kind.FILE) {
      at.context()
          .remarks()
          .reason(
              "A squat of "
                  + at.entry().inFull()
                  + " with a copy of the target's own file was not tried, since the target makes"
                  + " more than "
                  + (Fixture.MAX_BYTES >> 20)
                  + " MiB of files in shared directories. Give it a smaller job.");
      return Optional.empty();
    }
    return Optional.of(State.Squat.TWIN);
  }
}
