package dev.swaprace.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.WatchedCopy;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Find the guard of an entry, by two runs: one has a link to an exact copy there, and the other the
 * real thing. Code that treats both alike has no guard. A squat, a hard link and a FIFO are
 * compared with the real thing in the same way.
 */
final class EntryGuards {
  private static final int MAX_LOOKS = 4;
  private static final Object FAILURE = "failure";
  private static final Set<String> COMPARED =
      Set.of(Moves.SYMLINK, Moves.SQUAT, Moves.HARDLINK, Moves.FIFO);

  private final Controls controls;

  EntryGuards(Controls controls) {
    this.controls = controls;
  }

  /** Hold a move in the form that is most like the real thing, and that thing. */
  private record Pair(Schedule.Action move, Schedule.Action real) {}

  /** Say whether the plainest form of the carrier, planted, gets as far as the attack did. */
  boolean isUnguarded(Attack attack) {
    return plainlyPlanted(attack)
        .filter(planted -> planted.getsThrough(attack.entry(), attack.done()))
        .isPresent();
  }

  /** Say whether only the test has kept that form from getting further. */
  boolean isStoppedByTest(Attack attack) {
    return plainlyPlanted(attack)
        .filter(planted -> planted.status() == Ending.Status.STOPPED_BY_TEST)
        .isPresent();
  }

  private Optional<Effects> plainlyPlanted(Attack attack) {
    return COMPARED.contains(attack.carrier().action().move())
        ? controls.of(attack.context(), atStart(attack, attack.entry()).move())
        : Optional.empty();
  }

  /** Say whether a planted link is followed, and stops short only for want of a neighbour. */
  boolean lacksNeighbour(Attack attack) {
    return Attack.is(attack.carrier(), Moves.SYMLINK)
        && lacksNeighbour(attack, attack.context(), atStart(attack, attack.entry()));
  }

  /**
   * Code may resolve a link, and need a file beside its destination. The copy has no such
   * neighbour, though a victim's file may. That is the cause if the real thing is left alone too,
   * once its own neighbour is gone.
   */
  private boolean lacksNeighbour(Attack attack, Schedule context, Pair pair) {
    EntryName entry = pair.move().entry();
    Predicate<Effects> isHarmed = run -> run.harms(entry).contains(attack.harm());
    return controls.of(context, pair.move()).stream()
        .flatMap(hostile -> hostile.missed().values().stream())
        .filter(miss -> miss.name().isInside() && !entry.holds(miss.name()))
        .limit(MAX_LOOKS)
        .anyMatch(
            miss ->
                controls.of(context, pair.real()).filter(isHarmed).isPresent()
                    && controls
                        .of(context.then(pair.real()), State.Toggle.MISSING.on(miss.name(), miss))
                        .filter(isHarmed.negate())
                        .isPresent());
  }

  Optional<Guard> find(Attack attack) {
    if (!COMPARED.contains(attack.carrier().action().move()) || isUnguarded(attack)) {
      return Optional.empty();
    }
    for (EntryName entry : attack.names()) {
      // What the target makes itself cannot be planted, so the move also comes before each look.
      // A look that passes a planted link is no guard, though it may notice one that comes late.
      Optional<Effects> planted = controls.of(attack.context(), atStart(attack, entry).move());
      // Nor is one at a name that is cleared before the attack's move, as a planted link is too.
      int cleared =
          planted.filter(run -> run.cleared().contains(entry)).isPresent()
              ? Looks.lastRemoval(attack, entry)
              : -1;
      for (Call look :
          Looks.passedBy(attack, entry).stream()
              .filter(each -> attack.run().trace().indexOf(each) > cleared)
              .filter(each -> planted.filter(run -> run.wavesThrough(entry, each)).isEmpty())
              .limit(MAX_LOOKS)
              .toList()) {
        if (isGuard(attack, entry, look)) {
          return Optional.of(Guard.of(look));
        }
      }
      Optional<Guard> guard =
          keptOut(attack, attack.context(), atStart(attack, entry))
              .map(run -> run.stoppers().get(entry))
              .map(stoppers -> likeliest(stoppers, attack, entry));
      if (guard.isPresent()) {
        return guard;
      }
    }
    return Optional.empty();
  }

  /** A call that came only after the harm, and that the attack did not have to fool, is none. */
  private static Guard likeliest(List<Guard> stoppers, Attack attack, EntryName entry) {
    int harm = attack.done().call();
    List<Guard> fooled = Looks.passedBy(attack, entry).stream().map(Guard::of).toList();
    return stoppers.stream()
        .filter(each -> harm < 0 || each.indexIn(attack.run()) <= harm || fooled.contains(each))
        .findFirst()
        .orElse(stoppers.get(0));
  }

  private boolean isGuard(Attack attack, EntryName entry, Call look) {
    int index = attack.run().trace().indexOf(look);
    Kind seen = requireNonNull(look.step(entry)).kind();
    Kind real =
        attack.run().fired().stream()
            .filter(move -> move.action().entry().equals(entry) && move.call() <= index)
            .map(Fired::was)
            .findFirst()
            .orElse(seen);
    Pair pair = pair(attack, entry, real, look.key());
    // It may take an earlier move on the same entry to lead the target to that look.
    return (controls.of(attack.context(), pair.move()).isPresent()
            ? keptOut(attack, attack.context(), pair)
            : keptOut(attack, attack.upTo(index), pair(attack, entry, seen, look.key())))
        .isPresent();
  }

  private Pair atStart(Attack attack, EntryName entry) {
    return pair(attack, entry, controls.atStart(entry), null);
  }

  /**
   * Copy what an entry holds, unless the attack's decoy is of the other kind. A walk that enters no
   * linked directory, and reads each linked file, has no guard for files.
   */
  private static Pair pair(Attack attack, EntryName entry, Kind held, @Nullable CallKey before) {
    String move = attack.carrier().action().move();
    Kind kind = attack.decoyKind().orElse(held == Kind.MISSING ? attack.usedAs(entry) : held);
    Decoy content = kind == held ? Decoy.MIRROR : kind == Kind.FILE ? Decoy.FILE : Decoy.EMPTY;
    State state =
        switch (move) {
          case Moves.SQUAT ->
              attack.usedAs(entry) == Kind.FILE ? State.Squat.FILE : State.Squat.DIRECTORY;
          case Moves.SYMLINK -> State.Link.to(content);
          default -> State.of(move, "");
        };
    Schedule.Action hostile = state.on(entry, before);
    return new Pair(hostile, WatchedCopy.inPlaceOf(hostile, content));
  }

  /** Give the run with a move, if the target keeps that out and not the real thing. */
  private Optional<Effects> keptOut(Attack attack, Schedule context, Pair pair) {
    return controls
        .of(context, pair.move())
        .filter(hostile -> stopsShort(hostile, attack, pair))
        .filter(
            hostile ->
                controls
                    .of(context, pair.real())
                    // No move is made among the decoys, so it may be another move that tells the
                    // two apart.
                    .filter(real -> Collections.disjoint(hostile.unfit(), real.fired()))
                    .filter(real -> !hostile.onlyStumbles(pair.move().entry(), real))
                    .filter(real -> alwaysDiffer(attack, context, pair, hostile, real))
                    .isPresent())
        .filter(hostile -> !lacksNeighbour(attack, context, pair));
  }

  /** A move that only opens the way for another has got through if that one does its harm. */
  private static boolean stopsShort(Effects hostile, Attack attack, Pair pair) {
    return hostile.status() != Ending.Status.STOPPED_BY_TEST
        && !hostile.getsThrough(pair.move().entry(), attack.done())
        && !hostile.repeats(attack.done());
  }

  /** Another thread may get further in one run than in the next, and that is no refusal. */
  private boolean alwaysDiffer(
      Attack attack, Schedule context, Pair pair, Effects hostile, Effects real) {
    Set<Object> signs = signsOfRefusal(pair.move(), attack.harm(), hostile, real);
    EntryName entry = pair.move().entry();
    // The real thing is itself used only by chance, if a thread may come too late.
    int misses = real.harms(entry).isEmpty() ? 0 : controls.samples() / 2 - 1;
    for (int number = 2; number <= controls.samples() && !signs.isEmpty(); number++) {
      Effects again = controls.repeat(context.then(pair.move()), number);
      Effects other = controls.repeat(context.then(pair.real()), number);
      if (again.fired().contains(pair.move()) && other.fired().contains(pair.real())) {
        if (!stopsShort(again, attack, pair)) {
          return false;
        }
        if (!other.harms(entry).isEmpty() || misses-- <= 0) {
          signs.retainAll(signsOfRefusal(pair.move(), attack.harm(), again, other));
        }
      }
    }
    return !signs.isEmpty();
  }

  /** List what shows that a run has kept a move out: harms that it spared, or lines it left out. */
  private static Set<Object> signsOfRefusal(
      Schedule.Action move, Harm harm, Effects hostile, Effects real) {
    Set<Object> signs = new HashSet<>();
    if (!move.move().equals(Moves.SYMLINK) && !hostile.harms(move.entry()).isEmpty()) {
      return signs;
    }
    Set<Harm> through = hostile.redirected(move.entry());
    Set<Harm> spared = new HashSet<>(real.harms(move.entry()));
    if (move.move().equals(Moves.HARDLINK)) {
      // To read through a hard link is no harm, so nothing would show that it got through.
      spared.remove(Harm.READ);
    }
    // Code that only clears a name, to make it anew, is rid of a link there without any check.
    boolean clearsBoth =
        hostile.cleared().contains(move.entry())
            && (spared.contains(Harm.DELETE)
                || (real.cleared().contains(move.entry()) && Set.of(Harm.READ).equals(spared)));
    if (clearsBoth && !spared.contains(harm)) {
      return signs;
    }
    if (through.isEmpty() && spared.isEmpty()) {
      signs.addAll(hostile.leavesOut(real));
      // It takes more calls to be rid of a directory than of a link.
      if (hostile.cleared().contains(move.entry())) {
        Optional.ofNullable(real.afterClearing().get(move.entry())).ifPresent(signs::retainAll);
      }
      if (hostile.failsUnlike(real)) {
        signs.add(FAILURE);
      }
      return signs;
    }
    spared.removeAll(through);
    // A link through which something else was changed has not been kept out.
    if (spared.contains(harm) || Set.of(Harm.READ).containsAll(through)) {
      signs.addAll(spared);
    }
    return signs;
  }
}
