package dev.swaprace.internal.search;

import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.system.text.Glob;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.spi.Move;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Decide how much a harm counts. */
final class SeverityRules {
  private final List<Options.Allowance> allowances;
  private final RootTrust trust;
  private final Map<String, Move> moves;

  SeverityRules(Options options, RootTrust trust, Map<String, Move> moves) {
    this.allowances = options.allowances();
    this.trust = trust;
    this.moves = moves;
  }

  /** Return null for what is intended, or gives the attacker nothing new. */
  @Nullable Severity severity(HarmDone done, RunResult run) {
    Harm harm = done.kind().harm();
    for (Options.Allowance allowance : allowances) {
      Glob glob = allowance.glob();
      if (allowance.harm() == harm
          && ((done.entry() == null ? glob.matches("") : done.entry().matches(glob))
              || (!run.fired().isEmpty()
                  && run.fired().stream()
                      .allMatch(fired -> fired.action().entry().matches(glob))))) {
        return null;
      }
    }
    boolean error = done.kind().severity() == Severity.ERROR;
    for (Fired fired : run.fired()) {
      EntryName entry = fired.action().entry();
      if (fired.call() < trust.countsFrom(entry, run.trace())) {
        return null;
      }
      error &=
          !trust.trusts(entry)
              && !(harm == Harm.ASSERTION
                  && Moves.named(moves, fired.action().move()).usuallyForbidden());
    }
    return error ? Severity.ERROR : Severity.WARNING;
  }
}
