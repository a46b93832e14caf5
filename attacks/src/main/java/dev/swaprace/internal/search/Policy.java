package dev.swaprace.internal.search;

import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.run.Damage;
import dev.swaprace.internal.run.Fired;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decide how much a damage counts. */
final class Policy {
  private final List<Options.Allowance> allowances;
  private final RootTrust trust;

  Policy(Options options, RootTrust trust) {
    this.allowances = options.allowances();
    this.trust = trust;
  }

  static boolean hitsDecoy(Harm harm) {
    return harm.compareTo(Harm.READ) <= 0;
  }

  /** Return null for what is intended, or gives the attacker nothing new. */
  @Nullable Severity severity(Damage damage, RunResult run) {
    for (Options.Allowance allowance : allowances) {
      if (allowance.harm() == damage.harm()
          && (allowance.glob().matches(damage.name())
              || (!run.fired().isEmpty()
                  && run.fired().stream()
                      .allMatch(fired -> allowance.glob().matches(fired.action().entry()))))) {
        return null;
      }
    }
    boolean error =
        (hitsDecoy(damage.harm()) && !damage.throughHardLink()) || damage.harm() == Harm.ASSERTION;
    for (Fired fired : run.fired()) {
      String entry = fired.action().entry();
      if (fired.call() < trust.countsFrom(entry, run.trace())) {
        return null;
      }
      error &=
          !trust.trusts(entry)
              && !(damage.harm() == Harm.ASSERTION && fired.action().move().equals("hardlink"));
    }
    return error ? Severity.ERROR : Severity.WARNING;
  }
}
