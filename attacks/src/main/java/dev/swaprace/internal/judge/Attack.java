package dev.swaprace.internal.judge;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Hold one harm with the moves that led to it.
 *
 * @param moves those of the run that the harm needs
 * @param carrier the one through which the harm went
 */
record Attack(HarmDone done, RunResult run, List<Fired> moves, Fired carrier) {
  static Attack of(HarmDone done, RunResult run) {
    return new Attack(done, run, run.fired(), carrierOf(done, run));
  }

  /** Find the move through which a harm went. */
  static Fired carrierOf(HarmDone done, RunResult run) {
    Harm harm = done.kind().harm();
    List<Predicate<Fired>> wishes =
        List.of(
            Attack::isHostile,
            move ->
                is(move, Moves.SQUAT) == (harm == Harm.ADOPT)
                    && is(move, Moves.TAMPER) == (harm == Harm.TAMPER),
            move -> done.entry() != null && move.action().entry().holds(done.entry()),
            move -> wasFollowed(move.action().entry(), done, run),
            move -> State.of(move) != State.Plain.SAME_LINK);
    List<Fired> best = run.fired();
    for (Predicate<Fired> wish : wishes) {
      List<Fired> better = best.stream().filter(wish).toList();
      best = better.isEmpty() ? best : better;
    }
    return best.get(best.size() - 1);
  }

  private static boolean wasFollowed(EntryName entry, HarmDone done, RunResult run) {
    Step step = done.call() < 0 ? null : run.trace().get(done.call()).step(entry);
    return step != null && step.isAttackersLink();
  }

  static boolean isHostile(Fired move) {
    return !State.of(move).onlySteers();
  }

  static boolean is(Fired move, String name) {
    return move.action().move().equals(name);
  }

  Harm harm() {
    return done.kind().harm();
  }

  EntryName entry() {
    return carrier.action().entry();
  }

  Attack with(List<Fired> fewer) {
    return new Attack(done, run, fewer, carrier);
  }

  /** Take another of its moves for the one to judge. */
  Attack through(Fired other) {
    return new Attack(done, run, moves, other);
  }

  /** Keep only the moves on the carrier's entry. */
  Attack alone() {
    return with(moves.stream().filter(move -> move.action().entry().equals(entry())).toList());
  }

  Schedule schedule() {
    return schedule(move -> true);
  }

  /** Give the moves that every run about the carrier's entry must keep. */
  Schedule context() {
    return schedule(move -> is(move, Moves.EXDEV) || !move.action().entry().equals(entry()));
  }

  /** Give those too, with the moves on that entry which came before the call at an index. */
  Schedule upTo(int call) {
    return schedule(move -> move.call() < call || !move.action().entry().equals(entry()));
  }

  private Schedule schedule(Predicate<Fired> kept) {
    return new Schedule(
        moves.stream().filter(kept).map(Fired::action).toList(), run.schedule().additions());
  }

  /** List one hostile move for each entry, the carrier first. */
  List<Fired> hostile() {
    Map<EntryName, Fired> byEntry = new LinkedHashMap<>(Map.of(entry(), carrier));
    moves.stream()
        .filter(Attack::isHostile)
        .forEach(move -> byEntry.putIfAbsent(move.action().entry(), move));
    return List.copyOf(byEntry.values());
  }

  /**
   * Give the same attack with each hostile move made before the start, and the carrier in this
   * form.
   */
  Schedule planted(State form) {
    List<Fired> hostile = hostile();
    Set<EntryName> entries = hostile.stream().map(move -> move.action().entry()).collect(toSet());
    List<Schedule.Action> actions = new ArrayList<>();
    for (Fired move : moves) {
      if (hostile.contains(move)) {
        Schedule.Action early = planted(move);
        actions.add(move.equals(carrier) ? form.inPlaceOf(early) : early);
      } else if (is(move, Moves.EXDEV) || !entries.contains(move.action().entry())) {
        actions.add(move.action());
      }
    }
    return new Schedule(actions, run.schedule().additions());
  }

  /** Before the start there is no link to make again, and no directory to take over. */
  static Schedule.Action planted(Fired move) {
    State state = State.of(move);
    return (state == State.Plain.SAME_LINK
            ? State.Plain.ANY_LINK
            : state == State.Squat.TAKE_OVER ? State.Squat.DIRECTORY : state)
        .on(move.action().entry(), null);
  }

  /** List the carrier's entry, and then each name that it had before the target renamed it. */
  List<EntryName> names() {
    List<EntryName> names = new ArrayList<>(List.of(entry()));
    for (int index = carrier.call() - 1; index >= 0; index--) {
      Call call = run.trace().get(index);
      EntryName later = names.get(names.size() - 1);
      if (call.operation() == Operation.RENAME && !call.failed()) {
        EntryName from = call.lookups().get(0).name();
        EntryName to = call.lookups().get(1).name();
        if (from.isInside() && to.isInside() && to.holds(later)) {
          names.add(from.resolve(Paths.below(later.text(), to.text())));
        }
      }
    }
    // A link that stays inside has given what lay at its entry a further name.
    moves.stream()
        .filter(move -> State.of(move) == State.Toggle.INSIDE_LINK)
        .map(move -> move.action().entry())
        .filter(linked -> linked.parent().resolve(Recipe.WAY).holds(entry()))
        .forEach(names::add);
    return names.stream().distinct().toList();
  }

  /** List the other names under which the call that did the harm met the attacker's link. */
  List<EntryName> laterNames() {
    return done.call() < 0
        ? List.of()
        : run.trace().get(done.call()).steps().stream()
            .filter(Step::isAttackersLink)
            .map(Step::entry)
            .filter(name -> moves.stream().noneMatch(move -> move.action().entry().equals(name)))
            .toList();
  }

  /** Say whether the carrier is a link to a file or to a directory, if it leads to either. */
  Optional<Kind> decoyKind() {
    State state = State.of(carrier);
    if (!(state instanceof State.Link) && state != State.Plain.ANY_LINK) {
      return Optional.empty();
    }
    Recipe recipe = state instanceof State.Link link ? link.recipe() : Recipe.of(Decoy.MIRROR);
    Recipe.Shape top = recipe.fits().get(".");
    if (top == Recipe.Shape.DIRECTORY
        || recipe.fits().keySet().stream().anyMatch(name -> !name.equals("."))) {
      return Optional.of(Kind.DIRECTORY);
    }
    if (top != null) {
      return Optional.of(Kind.FILE).filter(kind -> top == Recipe.Shape.FILE);
    }
    return switch (recipe.base()) {
      case FILE -> Optional.of(Kind.FILE);
      case EMPTY -> Optional.of(Kind.DIRECTORY);
      case MIRROR -> Optional.of(carrier.was()).filter(Set.of(Kind.FILE, Kind.DIRECTORY)::contains);
      default -> Optional.empty();
    };
  }

  /** Say whether the target takes an entry for a directory or for a file. */
  Kind usedAs(EntryName entry) {
    boolean directory =
        run.trace().stream()
            .anyMatch(
                call -> {
                  Step step = call.step(entry);
                  return step != null
                      && (step.role() == Role.PARENT
                          || call.operation() == Operation.MKDIR
                          || (step.kind() == Kind.DIRECTORY && !step.isAttackers()));
                });
    return directory ? Kind.DIRECTORY : Kind.FILE;
  }
}
