package dev.swaprace.internal.explore;

import dev.swaprace.internal.judge.Behaviour;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Go through one run, call by call, and know what has happened before each. */
final class RunSoFar {
  private final SearchContext context;
  private final RunResult result;
  private final List<Call> trace;
  private final Schedule schedule;
  private final boolean settled;
  private final boolean asUsual;
  private final int lastMove;
  private final boolean hasCause;
  private final Set<Integer> harmful = new HashSet<>();
  private final Set<String> harmed = new HashSet<>();
  private final Set<Call> sinceLastMove = new HashSet<>();
  private final Memory memory = new Memory();
  private final Map<EntryName, Call> stats = new HashMap<>();
  private final Map<EntryName, Call> directories = new HashMap<>();
  private final Map<Long, Call> reads = new LinkedHashMap<>();
  private final Map<Long, Call> statsAfterRead = new HashMap<>();

  /** This is asked at each call, and a run that polls has up to 100,000. */
  private final Map<EntryName, Boolean> workedIn = new HashMap<>();

  private final int lastNewUse;
  private int index = -1;
  private int lastKnown;

  RunSoFar(SearchContext context, RunResult result, List<Call> trace, List<Finding> findings) {
    this.context = context;
    this.result = result;
    this.trace = trace;
    schedule =
        new Schedule(
            result.fired().stream().map(Fired::action).toList(), result.schedule().additions());
    lastMove = result.fired().stream().mapToInt(Fired::call).max().orElse(-1);
    result.harms().forEach(done -> harmful.add(done.call()));
    harmful.stream()
        .filter(at -> at >= 0 && at < trace.size())
        .forEach(at -> harmed.add(trace.get(at).subject().reached()));
    // Of a tree that the target makes among the decoys, only the top is blamed.
    trace.stream()
        .filter(call -> call.escaped() && call.request().creates() && !call.failed())
        .map(Call::subject)
        .filter(made -> made.kind() == Kind.MISSING)
        .forEach(made -> harmed.add(made.reached()));
    lastNewUse =
        IntStream.range(0, trace.size())
            .filter(at -> trace.get(at).request().uses() && context.places().isNew(trace.get(at)))
            .max()
            .orElse(-1);
    asUsual =
        context.tried().goesByLine()
            && result.fired().stream().map(State::of).allMatch(State::isLink)
            && trace.stream().noneMatch(call -> context.places().isNew(call) || backsOff(call))
            && Behaviour.of(result).covers(context.places().cleanBehaviour());
    hasCause = findings.stream().anyMatch(context::isCause);
    settled =
        findings.stream().anyMatch(context::failsForCertain)
            || (result.harms().stream().anyMatch(HarmDone::wasRedirected)
                && Behaviour.of(result).covers(context.places().cleanBehaviour())
                && trace.stream()
                    .filter(this::backsOff)
                    .noneMatch(call -> call.subject().kind() == Kind.FILE));
  }

  /** Go on to the next call, and say whether there is one. */
  boolean next() {
    if (index >= 0) {
      pass(call());
    }
    if (++index == trace.size()) {
      return false;
    }
    result.fired().stream()
        .filter(move -> Math.max(0, move.call()) == index && context.changesEntry(move.action()))
        .forEach(memory::made);
    memory.release(index);
    memory.meet(call());
    int known = context.places().indexOf(call());
    lastKnown = known < 0 ? lastKnown : known;
    if (index >= lastMove) {
      sinceLastMove.add(call());
    }
    return true;
  }

  private void pass(Call call) {
    memory.pass(call, holds(call));
    EntryName name = call.subject().name();
    long inode = call.subject().inode();
    if (call.operation() == Operation.STAT) {
      stats.putIfAbsent(name, call);
      if (reads.containsKey(inode)) {
        statsAfterRead.putIfAbsent(inode, call);
      }
    } else if (call.request().opens() && call.subject().kind() == Kind.DIRECTORY) {
      directories.putIfAbsent(name, call);
    }
    // The kernel's look at a script's first line is no check of the target's.
    if (inode != 0
        && ((call.fetches() && call.operation() == Operation.OPEN) || showsOwner(call))) {
      reads.putIfAbsent(inode, call);
    }
  }

  /** Where the attacker is another user, a look at a file's owner is a check of its content. */
  private boolean showsOwner(Call call) {
    Step file = call.subject().last();
    return call.operation() == Operation.STAT
        && file != null
        && file.kind() == Kind.FILE
        && file.inReach()
        && result.territories().of(file.entry()).hasOtherUser();
  }

  /** See the call from one of its steps, or from a move that it meets. */
  Situation at(EntryName entry, @Nullable Step its) {
    return new Situation(context, this, entry, its);
  }

  RunResult result() {
    return result;
  }

  List<Call> trace() {
    return trace;
  }

  /** Give the moves that were made. */
  Schedule schedule() {
    return schedule;
  }

  Memory memory() {
    return memory;
  }

  int index() {
    return index;
  }

  Call call() {
    return trace.get(index);
  }

  /**
   * Give the call's index in the clean run. A new call goes by the last one before it that has one,
   * unless it is on the way to a use that the clean run lacks: then give -1.
   */
  int leftCleanRunAt() {
    return index <= lastNewUse && context.places().isNew(call()) ? -1 : lastKnown;
  }

  boolean isClean() {
    return result.fired().isEmpty();
  }

  boolean followsEveryMove(Call call) {
    return sinceLastMove.contains(call);
  }

  /** Say whether any harm, counted or not, is blamed on the call. */
  boolean didHarm() {
    return harmful.contains(index);
  }

  /** Say whether the run has a finding that fails the scenario, or would if it were not meant. */
  boolean hasCause() {
    return hasCause;
  }

  /** Say whether the run fails the scenario, or did harm and went on to do all its work. */
  boolean isSettled() {
    return settled;
  }

  /**
   * Say whether a suite's test has done all its work past the attacker's links, without noticing.
   */
  boolean goesAsUsual() {
    return asUsual;
  }

  /** Say whether a call opened or entered a decoy, and did it no harm. */
  boolean backsOff(Call call) {
    return call.escaped() && holds(call) && !harmed.contains(call.subject().reached());
  }

  private boolean holds(Call call) {
    return Memory.takesHold(call) && !context.places().isIdle(call);
  }

  /** Say whether this run, or the clean one, works in a directory through what a call opened. */
  boolean isUsedWhileHeld(Call open) {
    return open.subject().kind() == Kind.DIRECTORY
        && (context.places().isUsedWhileHeld(open)
            || workedIn.computeIfAbsent(open.subject().name(), this::worksInDecoyOf));
  }

  private boolean worksInDecoyOf(EntryName directory) {
    return trace.stream()
        .anyMatch(
            call ->
                call.request().uses()
                    && call.escaped()
                    && directory.holds(call.subject().name())
                    && call.steps().stream().noneMatch(Step::isAttackersLink));
  }

  @Nullable Call firstStat(EntryName entry) {
    return stats.get(entry);
  }

  @Nullable Call firstOpen(EntryName directory) {
    return directories.get(directory);
  }

  /** Map each file whose content has been read to the first call that did so. */
  Map<Long, Call> reads() {
    return reads;
  }

  @Nullable Call statAfterRead(long inode) {
    return statsAfterRead.get(inode);
  }
}
