package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Find what an attacker gets with no race, on the entry of an attack or on one above it. */
final class PlantedHarms {
  private static final int MAX_FITS = 8;
  private static final Map<State, Recipe.Shape> STEERING =
      Map.of(
          State.Toggle.FILE, Recipe.Shape.FILE,
          State.Toggle.DIRECTORY, Recipe.Shape.DIRECTORY,
          State.Toggle.MISSING, Recipe.Shape.MISSING);

  private final Controls controls;
  private final RootPaths roots;

  PlantedHarms(Controls controls, RootPaths roots) {
    this.controls = controls;
    this.roots = roots;
  }

  /** Say whether the attack's own moves get as far when they are planted. */
  boolean needsNoTiming(Attack attack) {
    return attack.moves().stream().allMatch(Judge::isGiven)
        || (attack.hostile().stream().map(Attack::planted).allMatch(controls::canPlant)
            && controls
                .of(attack.planted(treeOf(attack)))
                .getsThrough(attack.entry(), attack.done()));
  }

  /** List the harms of planted moves, up to the first move that does one which is enough. */
  Set<Harm> of(Attack attack, Predicate<Harm> enough) {
    Set<Harm> harms = EnumSet.noneOf(Harm.class);
    if (attack.run().fired().equals(attack.moves())
        && attack.moves().stream().allMatch(Judge::isGiven)) {
      harms.add(attack.harm());
    }
    List<Schedule.Action> moves = moves(attack);
    // The other moves may open the branch that follows links, or take a planted one away.
    for (Schedule context : List.of(attack.alone().context(), attack.context())) {
      for (Schedule.Action move : moves) {
        if (harms.stream().noneMatch(enough)) {
          controls
              .of(context, move)
              .ifPresent(run -> harms.addAll(run.counted(move.entry(), attack.done())));
        }
      }
    }
    // Under a name that the link has got by a rename, a lesser harm says nothing of this one.
    for (EntryName later : attack.laterNames()) {
      for (State link : controls.states(Moves.SYMLINK, later, Kind.FILE)) {
        if (harms.stream().noneMatch(enough)) {
          controls.of(attack.alone().context(), link.on(later, null)).stream()
              .flatMap(run -> run.counted(later, attack.done()).stream())
              .filter(enough)
              .forEach(harms::add);
        }
      }
    }
    return harms;
  }

  private List<Schedule.Action> moves(Attack attack) {
    State own = State.of(Attack.planted(attack.carrier()));
    boolean link = own.isLink();
    State tree = treeOf(attack);
    List<EntryName> names = attack.names();
    Set<Schedule.Action> moves = new LinkedHashSet<>();
    for (EntryName entry : names) {
      List<State> states = new ArrayList<>(controls.states(own.move(), entry, Kind.FILE));
      states.add(own);
      states.add(tree);
      if (tree instanceof State.Link found) {
        states.add(withFiles(found.recipe()));
        states.add(steered(found.recipe(), attack));
      }
      states.forEach(state -> moves.add(state.on(entry, null)));
    }
    boolean leadsBelow = link || own.move().equals(Moves.SQUAT);
    for (EntryName entry : leadsBelow ? names : List.<EntryName>of()) {
      for (EntryName above = entry; above.isInside() && !roots.trusts(above.parent()); ) {
        above = above.parent();
        for (State state :
            controls.states(link ? Moves.SYMLINK : Moves.SQUAT, above, Kind.DIRECTORY)) {
          moves.add(state.on(above, null));
        }
        if (link && canBeFitted(entry, above)) {
          // The victim's directory may have a file of that name, though the fixture has none.
          Recipe holding =
              Recipe.of(Decoy.EMPTY)
                  .fitted(Paths.below(entry.text(), above.text()), Recipe.Shape.FILE);
          moves.add(new State.Link(holding).on(above, null));
        }
      }
    }
    return moves.stream().map(move -> onEachValue(move, attack)).toList();
  }

  /**
   * A short random name, such as that of a directory which spreads files by two digits, can be
   * planted under all its values. So can any that the attack itself was able to guess. A move
   * before the first call that spells it has the same effect.
   */
  private Schedule.Action onEachValue(Schedule.Action planted, Attack attack) {
    EntryName entry = planted.entry();
    if (!Names.isRandom(entry.text())) {
      return planted;
    }
    boolean isGuessed = entry.equals(attack.entry()) && controls.hasGuessed(attack);
    return attack.run().trace().stream()
        .filter(call -> call.step(entry) != null)
        .findFirst()
        .filter(
            first ->
                isGuessed
                    || first.steps().stream()
                        .filter(step -> step.entry().holds(entry))
                        .filter(step -> Names.isRandom(step.entry().leaf()))
                        .allMatch(step -> Names.hasFewValues(Paths.leaf(step.path()))))
        .map(first -> planted.before(first.key()))
        .orElse(planted);
  }

  /** A check of a name's type may keep a planted directory from the use that a file gets to. */
  private static State withFiles(Recipe tree) {
    Recipe files = tree;
    for (String name : tree.fits().keySet()) {
      if (tree.fits().keySet().stream()
          .noneMatch(other -> !other.equals(name) && Paths.within(other, name))) {
        files = files.fitted(name, Recipe.Shape.FILE);
      }
    }
    return new State.Link(files);
  }

  /**
   * No move is made among the decoys. So what the attack put below the entry, to send the target
   * down another branch, must lie in a planted decoy from the start.
   */
  private static State steered(Recipe tree, Attack attack) {
    Recipe steered = tree;
    for (Fired move : attack.moves()) {
      EntryName name = move.action().entry();
      Recipe.Shape shape = STEERING.get(State.of(move));
      if (shape != null && canBeFitted(name, attack.entry())) {
        steered = steered.fitted(Paths.below(name.text(), attack.entry().text()), shape);
      }
    }
    return new State.Link(steered);
  }

  /** Say whether a decoy that is planted on an entry can hold a name. */
  private static boolean canBeFitted(EntryName name, EntryName linked) {
    return !linked.isAncestor()
        && linked.holds(name)
        && !name.equals(linked)
        && !Names.varies(name);
  }

  /** Describe the decoy as the attack found it, with what the target had put there by then. */
  private State treeOf(Attack attack) {
    Fired link = attack.carrier();
    State state = State.of(Attack.planted(link));
    if (!state.isLink() || (link.call() < 0 && state instanceof State.Link)) {
      return state;
    }
    Recipe recipe = state instanceof State.Link own ? own.recipe() : Recipe.of(Decoy.MIRROR);
    if (recipe.base() == Decoy.MIRROR && controls.atStart(attack.entry()) != link.was()) {
      recipe = recipe.on(link.was() == Kind.FILE ? Decoy.FILE : Decoy.EMPTY);
    }
    Set<EntryName> seen = new HashSet<>();
    for (Call call : attack.run().trace()) {
      Lookup found = call.subject();
      EntryName name = found.name();
      if (found.outside()
          && canBeFitted(name, attack.entry())
          && seen.add(name)
          && found.kind() != controls.atStart(name)
          && recipe.fits().size() < MAX_FITS) {
        recipe =
            recipe.fitted(
                Paths.below(name.text(), attack.entry().text()),
                switch (found.kind()) {
                  case DIRECTORY -> Recipe.Shape.DIRECTORY;
                  case MISSING -> Recipe.Shape.MISSING;
                  case OTHER -> Recipe.Shape.SOCKET;
                  default -> Recipe.Shape.FILE;
                });
      }
    }
    return new State.Link(recipe);
  }
}
