package dev.swaprace.internal.search;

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
final class SeverityRules {
  private final List<Options.Allowance> allowances;
  private final RootTrust trust;
  private final Map<String, Move> moves;
  private final DefeatedChecks checks;
  private final RandomNames names;
  private final Remarks remarks;
  private final Set<String> doneWithNoMove;

  SeverityRules(
      Options options,
      RootTrust trust,
      Map<String, Move> moves,
      Runner runner,
      RunResult clean,
      Remarks remarks) {
    this.allowances = options.allowances();
    this.trust = trust;
    this.moves = moves;
    this.remarks = remarks;
    checks = new DefeatedChecks(runner, clean);
    names = new RandomNames(runner);
    doneWithNoMove = clean.harms().stream().map(SeverityRules::identity).collect(toSet());
  }

  private static String identity(HarmDone done) {
    return done.kind().key() + done.site().stack() + done.effect();
  }

  /** Say whether each move of a run can give an attacker something new. */
  boolean count(RunResult run) {
    return run.fired().stream().allMatch(move -> trust.counts(move, run.trace()));
  }

  /** Return null for what is intended, or gives the attacker nothing new. */
  @Nullable Severity severity(HarmDone done, RunResult run) {
    if (isAllowed(done, run)
        || !count(run)
        || (!run.fired().isEmpty() && doneWithNoMove.contains(identity(done)))) {
      return null;
    }
    try {
      return done.kind().needsDefeatedCheck() && !checks.explain(done, run)
          ? null
          : weigh(done, run);
    } catch (Halted halted) {
      remarks.reason(
          "The search ended before it could judge that the target "
              + done.effect()
              + ". Raise --budget.");
      return null;
    }
  }

  private @Nullable Severity weigh(HarmDone done, RunResult run) {
    Harm harm = done.kind().harm();
    boolean error = done.kind().severity() == Severity.ERROR;
    for (Fired fired : run.fired()) {
      // A toggle only opens the way. That the target then does something else is no harm.
      if (fired.action().move().equals(Moves.TOGGLE)
          && (harm == Harm.ASSERTION || harm == Harm.HANG)) {
        return null;
      }
      if (!fired.guess().isEmpty() && names.holdFor(fired, run)) {
        // That the target gives up or waits when a random name is taken is not worth a warning.
        if (!done.kind().hitsDecoy() && harm != Harm.ADOPT) {
          return null;
        }
        error = false;
      }
      error &=
          !trust.trusts(fired.action().entry())
              && !((harm == Harm.ASSERTION || harm == Harm.ADOPT)
                  && moveOf(fired).usuallyForbidden());
    }
    return error ? Severity.ERROR : Severity.WARNING;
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
