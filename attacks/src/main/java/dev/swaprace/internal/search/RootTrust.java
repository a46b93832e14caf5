package dev.swaprace.internal.search;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Apply the rule that the root's path is the caller's choice. A target that works through a root
 * which was a link from the start gives an attacker who swaps the root nothing new.
 */
public final class RootTrust {
  private final Set<EntryName> trusted = new HashSet<>();

  /**
   * Plant a link at the root, and at its parent if that is in reach, and see what the target does.
   */
  void probe(Runner runner, Baseline baseline, Remarks remarks) {
    Set<EntryName> unknown = new HashSet<>();
    Territories territories = baseline.clean().territories();
    for (EntryName entry :
        Stream.concat(territories.all().stream().map(Territory::top), Stream.of(EntryName.ANCESTOR))
            .toList()) {
      if (territories.includes(entry, Kind.DIRECTORY, false)
          && baseline.shared().stream().anyMatch(call -> call.step(entry) != null)) {
        RunResult run =
            runner.fire(
                Schedule.of(
                    List.of(
                        new Schedule.Action(Moves.SYMLINK, Words.of(Decoy.MIRROR), entry, null))),
                Plan.Purpose.ATTACK);
        if (!run.allFired() || !run.gaps().isEmpty()) {
          run.gaps().forEach(remarks::reason);
          remarks.reason(
              "The run that tells whether the target trusts its root path could not be made. Deal"
                  + " with the other reasons, or use --strict-root.");
          unknown.add(entry);
        } else if (run.ending().succeeded()
            && changes(run).containsAll(changes(baseline.clean()))
            // A target that returns quietly without working through the link has refused it,
            // whatever its exit code.
            && run.harms().stream().anyMatch(done -> done.kind().hitsDecoy())) {
          trusted.add(entry);
        }
      }
    }
    if (!trusted.isEmpty()) {
      remarks.note(
          "The target trusts its root path: it works through a link at "
              + (trusted.contains(EntryName.ROOT)
                  ? "the root"
                  : trusted.contains(EntryName.ANCESTOR)
                      ? "the root's parent"
                      : Collections.min(trusted).inFull())
              + ", so its caller must pass a path that nobody else can redirect. --strict-root"
              + " makes this an error.");
    }
    // To count these in full could be a false red; the reason above already rules out green.
    trusted.addAll(unknown);
  }

  /** List the kinds of change that a run set out to make below the root. */
  private static Set<Operation> changes(RunResult run) {
    return run.trace().stream()
        .filter(
            call ->
                call.request().destructive()
                    && (call.subject().name().isInside() || call.subject().name().isBesideRoot()))
        .map(Call::operation)
        .collect(toSet());
  }

  public boolean trusts(EntryName entry) {
    return trusted.contains(entry);
  }

  /**
   * Give the index of the first call at which a swap of an entry counts: for a trusted one, after
   * the target has resolved or opened it.
   */
  public int countsFrom(EntryName entry, List<Call> trace) {
    if (!trusts(entry)) {
      return -1;
    }
    for (int i = 0; i < trace.size(); i++) {
      if (resolves(trace.get(i), entry)) {
        return i + 1;
      }
    }
    return Integer.MAX_VALUE;
  }

  private static boolean resolves(Call call, EntryName entry) {
    if (call.step(entry) == null) {
      return false;
    }
    boolean itself =
        call.subject().name().equals(entry) || call.subject().name().equals(entry.top());
    return switch (call.operation()) {
      case REALPATH -> true;
      case OPEN, CHDIR, READLINK -> itself;
      case STAT -> itself && !call.request().follows(0);
      default -> false;
    };
  }
}
