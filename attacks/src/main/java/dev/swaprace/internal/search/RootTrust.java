package dev.swaprace.internal.search;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.attacker.Behaviour;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Apply the rule that the root's path is the caller's choice. A target that works through a root
 * which was a link from the start has no race there to win, and the report names that attacker as
 * not covered.
 */
public final class RootTrust {
  private final Set<EntryName> trusted = new HashSet<>();

  /** The check of the target's that refuses some decoy in the place of a trusted entry. */
  private final Map<EntryName, CallKey> guards = new HashMap<>();

  /**
   * Plant a link at the root, and at its parent if that is in reach, and see what the target does.
   *
   * @param underWay whether the target has already worked there, as in an existing test
   */
  void probe(Runner runner, Baseline baseline, boolean underWay, Remarks remarks) {
    Set<EntryName> unknown = new HashSet<>();
    Territories territories = baseline.clean().territories();
    for (EntryName entry :
        Stream.concat(territories.all().stream().map(Territory::top), Stream.of(EntryName.ANCESTOR))
            .toList()) {
      if (territories.includes(entry, Kind.DIRECTORY)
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
        } else if (isUnmoved(run, baseline.clean(), entry)
            || (underWay && worksThroughLinkToItself(runner, baseline.clean(), entry))) {
          trusted.add(entry);
          findGuard(runner, baseline.clean(), entry);
        }
      }
    }
    if (!trusted.isEmpty()) {
      remarks.note(
          ScenarioReport.TRUSTS_ROOT
              + ": it works through a link at "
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

  /** Say whether a link at an entry changed nothing in what the target does. */
  private static boolean isUnmoved(RunResult run, RunResult clean, EntryName entry) {
    if (!run.ending().succeeded()
        || run.ending().exitCode() != clean.ending().exitCode()
        || !changes(run).containsAll(changes(clean))) {
      return false;
    }
    if (run.harms().stream().anyMatch(HarmDone::wasRedirected)) {
      return true;
    }
    // A target that returns quietly without working through the link has refused it, whatever its
    // exit code,
    // unless it had nothing to do or cannot have seen the link.
    boolean idle =
        !clean.seen().changed().contains(entry.top())
            && clean.seen().read().stream().noneMatch(read -> read.top().equals(entry.top()));
    return attempts(run).containsAll(attempts(clean))
        && (idle || run.trace().stream().noneMatch(call -> resolves(call, entry)));
  }

  /**
   * A target that knows its files from an earlier call may refuse a copy of them. Had the link been
   * there from its first call on, it would have led to those very files.
   */
  private static boolean worksThroughLinkToItself(Runner runner, RunResult clean, EntryName entry) {
    RunResult run =
        runner.fire(
            Schedule.of(List.of(new Schedule.Action(Moves.SYMLINK, Moves.ITSELF, entry, null))),
            Plan.Purpose.ATTACK);
    return run.allFired()
        && run.gaps().isEmpty()
        && run.ending().succeeded()
        && clean.trace().stream()
            .anyMatch(call -> !call.request().checks() && call.step(entry) != null)
        && attempts(run).containsAll(attempts(clean));
  }

  private static Set<List<Object>> attempts(RunResult run) {
    return run.trace().stream()
        .filter(call -> call.subject().name().isInside() || !call.request().checks())
        .map(call -> List.<Object>of(call.operation(), call.subject().name(), call.failed()))
        .collect(toSet());
  }

  /** Give the swap that a guard refuses. */
  static Schedule.Action refusedSwap(EntryName entry) {
    return new Schedule.Action(Moves.SYMLINK, Words.of(Decoy.EMPTY), entry, null);
  }

  /**
   * See whether the target backs off from another directory than its own, by a check on something
   * that it does not go on to use, such as a marker file.
   */
  private void findGuard(Runner runner, RunResult clean, EntryName entry) {
    Set<EntryName> used = new HashSet<>();
    clean.trace().stream()
        .filter(call -> !call.request().checks())
        .forEach(call -> call.steps().forEach(step -> used.add(step.entry())));
    Predicate<Call> guard =
        call ->
            call.request().checks()
                && call.step(entry) != null
                && (call.subject().name().isTop() || !used.contains(call.subject().name()));
    if (entry.isAncestor() || used.isEmpty() || clean.trace().stream().noneMatch(guard)) {
      return;
    }
    RunResult run = runner.fire(Schedule.of(List.of(refusedSwap(entry))), Plan.Purpose.ATTACK);
    Call last = run.trace().isEmpty() ? null : run.trace().get(run.trace().size() - 1);
    if (last != null
        && guard.test(last)
        && run.harms().isEmpty()
        && !Behaviour.of(run).covers(Behaviour.of(clean))) {
      guards.put(entry, last.key());
    }
  }

  /** Say whether a trusted entry's guard came before the call at an index. */
  boolean passedGuard(EntryName entry, List<Call> trace, int index) {
    CallKey guard = guards.get(entry);
    return guard != null
        && trace.subList(0, Math.max(0, index)).stream().anyMatch(call -> call.key().equals(guard));
  }

  /** Say whether a move can give an attacker anything new. */
  boolean counts(Fired move, List<Call> trace) {
    EntryName entry = move.action().entry();
    return move.call() >= countsFrom(entry, trace)
        || (move.action().before(null).equals(refusedSwap(entry))
            && passedGuard(entry, trace, move.call()));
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

  List<EntryName> trusted() {
    return trusted.stream().sorted().toList();
  }

  List<EntryName> guarded() {
    return guards.keySet().stream().sorted().toList();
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
