package dev.swaprace.internal.judge;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.WatchedCopy;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Find the guard of an entry, by two runs: one has a link to an exact copy there, and the other the
 * real thing. Code that treats both alike has no guard. A squat, a hard link and a FIFO are
 * compared with the real thing in the same way.
 */
final class EntryGuards {
  private static final int MAX_LOOKS = 4;
  private static final Set<String> COMPARED =
      Set.of(Moves.SYMLINK, Moves.SQUAT, Moves.HARDLINK, Moves.FIFO);

  private final Controls controls;

  EntryGuards(Controls controls) {
    this.controls = controls;
  }

  /** Say whether the plainest form of the carrier, planted, gets as far as the attack did. */
  boolean isUnguarded(Attack attack) {
    return COMPARED.contains(attack.carrier().action().move())
        && controls
            .of(attack.context(), plainest(attack, attack.entry(), null))
            .filter(planted -> planted.getsThrough(attack.entry(), attack.done()))
            .isPresent();
  }

  Optional<Guard> find(Attack attack) {
    if (!COMPARED.contains(attack.carrier().action().move()) || isUnguarded(attack)) {
      return Optional.empty();
    }
    for (EntryName entry : attack.names()) {
      // What the target makes itself cannot be planted, so the move also comes before each look.
      for (Call look : Looks.passedBy(attack, entry).stream().limit(MAX_LOOKS).toList()) {
        if (keptOut(attack, plainest(attack, entry, look)).isPresent()) {
          return Optional.of(Guard.of(look));
        }
      }
      Optional<Guard> guard =
          keptOut(attack, plainest(attack, entry, null)).map(run -> run.stoppers().get(entry));
      if (guard.isPresent()) {
        return guard;
      }
    }
    return Optional.empty();
  }

  /** Give the form of the carrier that is most like the real thing, before a call or the start. */
  private Schedule.Action plainest(Attack attack, EntryName entry, @Nullable Call look) {
    String move = attack.carrier().action().move();
    Kind kind = attack.usedAs(entry);
    String variant = "";
    if (move.equals(Moves.SQUAT)) {
      variant = Words.of(kind);
    } else if (move.equals(Moves.SYMLINK)) {
      boolean missing =
          (look == null ? controls.atStart(entry) : really(attack, entry, look)) == Kind.MISSING;
      variant = Words.of(!missing ? Decoy.MIRROR : kind == Kind.FILE ? Decoy.FILE : Decoy.EMPTY);
    }
    return new Schedule.Action(move, variant, entry, look == null ? null : look.key());
  }

  /** Say what an entry would have held at a call, but for the attacker. */
  private static Kind really(Attack attack, EntryName entry, Call call) {
    int index = attack.run().trace().indexOf(call);
    Step step = requireNonNull(call.step(entry));
    return attack.run().fired().stream()
        .filter(move -> move.action().entry().equals(entry) && move.call() <= index)
        .map(Fired::was)
        .findFirst()
        .orElse(step.kind());
  }

  /** Give the run with a move, if the target keeps that out and not the real thing. */
  private Optional<Effects> keptOut(Attack attack, Schedule.Action move) {
    Schedule.Action copy = WatchedCopy.inPlaceOf(move, attack.usedAs(move.entry()));
    return controls
        .of(attack.context(), move)
        .filter(hostile -> !hostile.getsThrough(move.entry(), attack.done()))
        .filter(
            hostile ->
                controls
                    .of(attack.context(), copy)
                    .filter(real -> differ(move, attack.harm(), hostile, real))
                    .isPresent());
  }

  private static boolean differ(Schedule.Action move, Harm harm, Effects hostile, Effects real) {
    Set<Harm> through =
        move.move().equals(Moves.SYMLINK)
            ? hostile.redirected(move.entry())
            : hostile.harms(move.entry());
    Set<Harm> spared = new HashSet<>(real.harms(move.entry()));
    if (move.move().equals(Moves.HARDLINK)) {
      // To read through a hard link is no harm, so nothing would show that it got through.
      spared.remove(Harm.READ);
    }
    if (through.isEmpty() && spared.isEmpty()) {
      return hostile.fallsShortOf(real);
    }
    spared.removeAll(through);
    // A link through which something else was changed has not been kept out.
    return spared.contains(harm) || (!spared.isEmpty() && Set.of(Harm.READ).containsAll(through));
  }
}
