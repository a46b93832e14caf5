package dev.swaprace.internal.judge;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.spi.Move;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decide how much a harm counts. */
final class Severities {
  private final Trials trials;
  private final List<Options.Allowance> allowances;
  private final Map<String, Move> moves;
  private final RootPaths roots;
  private final Set<String> doneWithNoMove;

  Severities(
      Trials trials, RunResult clean, Options options, Map<String, Move> moves, RootPaths roots) {
    this.trials = trials;
    this.allowances = options.allowances();
    this.moves = moves;
    this.roots = roots;
    doneWithNoMove = clean.harms().stream().map(Severities::identity).collect(toSet());
  }

  private static String identity(HarmDone done) {
    return done.kind().key() + done.site().stack() + done.effect();
  }

  /** Say whether the options allow a harm, or the target does it with no move too. */
  boolean isIntended(HarmDone done, RunResult run) {
    return isAllowed(done, run)
        || (!run.fired().isEmpty() && doneWithNoMove.contains(identity(done)));
  }

  @Nullable Severity of(HarmDone done, RunResult run) {
    Harm harm = done.kind().harm();
    boolean error = done.kind().severity() == Severity.ERROR;
    for (Fired fired : run.fired()) {
      // A toggle only opens the way. That the target then does something else is no harm.
      if (fired.action().move().equals(Moves.TOGGLE)
          && (harm == Harm.ASSERTION || harm == Harm.HANG)) {
        return null;
      }
      if (guessesRandomName(fired, run)) {
        // That the target gives up or waits when a random name is taken is not worth a warning.
        if (!done.kind().hitsDecoy() && harm != Harm.ADOPT) {
          return null;
        }
        error = false;
      }
      error &=
          !roots.trusts(fired.action().entry())
              && !((harm == Harm.ASSERTION || harm == Harm.ADOPT)
                  && moveOf(fired).usuallyForbidden());
    }
    return error ? Severity.ERROR : Severity.WARNING;
  }

  boolean guessesRandomName(Fired move, RunResult run) {
    return !move.guess().isEmpty() && trials.isRandom(move, run);
  }

  private boolean isAllowed(HarmDone done, RunResult run) {
    List<EntryName> moved =
        run.fired().stream()
            .map(Fired::action)
            .filter(action -> !action.move().equals(Moves.EXDEV))
            .map(Schedule.Action::entry)
            .toList();
    for (Options.Allowance allowance : allowances) {
      Glob glob = allowance.glob();
      if (allowance.harm() == done.kind().harm()
          && ((done.entry() == null ? glob.matches("") : done.entry().matches(glob))
              || (!moved.isEmpty() && moved.stream().allMatch(entry -> entry.matches(glob))))) {
        return true;
      }
    }
    return false;
  }

  private Move moveOf(Fired fired) {
    return Moves.named(moves, fired.action().move());
  }
}
