package dev.swaprace.internal.search;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.harm.HarmKinds;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;

/** Try every move that fits before every call, and at depth 2 undo each before each later call. */
final class Exhaustive {
  private static final int WAVE = 32;
  private static final int ENDLESS_TRIES = 3;

  /**
   * Hold one schedule, or one swap with all its restores, which are spelled out only as they run.
   */
  private record Pending(int round, int order, Schedule schedule, Deque<CallKey> restores) {}

  private final SearchContext context;
  private final CallMap map;
  private final Queue<Pending> queue =
      new PriorityQueue<>(Comparator.comparingInt(Pending::round).thenComparingInt(Pending::order));
  private final Map<String, Integer> rounds = new HashMap<>();
  private final Map<CallKey, CallKey> keys = new HashMap<>();
  private final Options.Shard shard;
  private int order;
  private int everywhere;
  private int timedOut;

  Exhaustive(SearchContext context, CallMap map) {
    this.context = context;
    this.map = map;
    shard = context.options().shard();
  }

  /** Plan depth 1 of the search. */
  void planAll() {
    List<Call> calls = context.baseline().shared();
    Map<EntryName, Integer> countsFrom = new HashMap<>();
    Set<Schedule.Action> planted = new HashSet<>();
    for (int index = 0; index < calls.size(); index++) {
      // The plan is cut short only where run() will say that the budget ended.
      if (!queue.isEmpty() && context.runner().outOfTime()) {
        return;
      }
      Call call = calls.get(index);
      CallKey key = call.key();
      for (Step step : call.steps()) {
        if (index
            < countsFrom.computeIfAbsent(
                step.entry(), entry -> context.trust().countsFrom(entry, calls))) {
          continue;
        }
        noteIfOnlyItsNameIsSafe(call, step);
        for (Move move : context.moves()) {
          List<Schedule.Action> actions = context.openings().before(key, step, move);
          // A listing shows a planted link before any call looks it up, so planting is a schedule
          // of its own.
          if (!actions.isEmpty() && !context.trust().trusts(step.entry())) {
            for (Schedule.Action action :
                context.openings().atStart(step.entry(), step.role(), move)) {
              if (planted.add(action)) {
                plan(action, "start" + call.site().key() + step.role());
              }
            }
          }
          actions.forEach(action -> plan(action, call.site().key() + step.role() + step.kind()));
        }
      }
    }
    if (everywhere == 0) {
      context
          .remarks()
          .note(
              "No call looks up an entry that this attacker can change, so there was no schedule to"
                  + " run.");
    }
  }

  private void noteIfOnlyItsNameIsSafe(Call call, Step step) {
    if (step.unguessable()
        && step.inReach()
        && call.operation() == Operation.OPEN
        && call.request().creates()
        && !call.request().flags().contains(Flag.EXCLUSIVE)) {
      context
          .remarks()
          .note(
              "Not tried: the creation of a file at "
                  + call.site().label()
                  + ", whose name differs on each run and so counts as random. It is not exclusive,"
                  + " so it is safe only if nobody can guess that name.");
    }
  }

  /** Plan one scripted move before the start and before every call that looks its entry up. */
  void planEveryCall(Schedule.Action move) {
    for (Call call : context.baseline().shared()) {
      if (call.steps().stream().anyMatch(step -> step.entry().equals(move.entry()))) {
        plan(move.before(call.key()), call.site().key());
      }
    }
    if (everywhere == 0) {
      context
          .remarks()
          .reason(
              "No call looks up "
                  + move.entry()
                  + ", so the scripted move never fired. Name an entry that the target uses.");
    }
  }

  private void plan(Schedule.Action action, String site) {
    everywhere++;
    if (shard.count() == 1
        || Integer.parseInt(Text.digest(6, action.label()), 16) % shard.count()
            == shard.index() - 1) {
      map.plan(action, 1);
      queue.add(
          new Pending(
              round(site + action.move() + action.variant()),
              order++,
              Schedule.of(List.of(action)),
              new ArrayDeque<>(0)));
    }
  }

  /** Count the schedules like this one, so that the first of each kind runs before any second. */
  private int round(String kind) {
    return rounds.merge(kind, 1, Integer::sum);
  }

  /** Run the plan, and say whether it was finished. */
  boolean run() {
    boolean deeper = context.options().depth() == 2 && context.restoring().isPresent();
    int size = 4;
    while (!queue.isEmpty()) {
      List<Schedule> wave = new ArrayList<>();
      while (wave.size() < size && !queue.isEmpty()) {
        wave.add(next());
      }
      size = Math.min(WAVE, 2 * size);
      List<RunResult> results = context.runner().runAll(wave);
      boolean goOn = results.size() == wave.size();
      for (RunResult first : results) {
        RunResult run = first.allFired() || context.runner().outOfTime() ? first : retry(first);
        List<Finding> harms = context.collector().enter(run);
        if (run.allFired()) {
          map.ran(run.schedule().actions().get(0), harms);
        } else if (run.gaps().isEmpty()) {
          context
              .remarks()
              .reason(
                  SearchContext.unfired(run)
                      + " The target does not make the same calls on every run: make it"
                      + " deterministic.");
        }
        if (deeper && run.allFired() && run.fired().size() == 1) {
          planRestores(run, harms);
        }
        timedOut += run.ending().status() == Ending.Status.TIMED_OUT ? 1 : 0;
        goOn &= context.progress().update(map.ran, map.planned, context.collector().errors());
      }
      if (!goOn && context.runner().failure() != null) {
        return false;
      }
      if (!goOn) {
        context
            .remarks()
            .reason(
                "The budget ended after "
                    + map.ran
                    + " of at least "
                    + map.planned
                    + " schedules. "
                    + (timedOut == 0
                        ? (context.runner().cutShort()
                            ? "A run did not end; if the target waits for ever under attack, a"
                                + " lower --timeout may do. "
                            : "")
                        : Text.count(timedOut, "run")
                            + " waited out the time-out, so a lower --timeout may do. ")
                    + "Raise --budget, add --jobs, split the search with --shard, or"
                    + " use a smaller fixture.");
        return false;
      }
    }
    return true;
  }

  private RunResult retry(RunResult first) {
    context.collector().remark(first);
    return context.runner().fire(first.schedule(), Plan.Purpose.ATTACK);
  }

  private Schedule next() {
    Pending pending = queue.remove();
    CallKey restore = pending.restores().poll();
    if (restore == null) {
      return pending.schedule();
    }
    if (!pending.restores().isEmpty()) {
      queue.add(new Pending(pending.round() + 1, order++, pending.schedule(), pending.restores()));
    }
    return pending
        .schedule()
        .then(
            new Schedule.Action(
                context.restoring().orElseThrow().name(),
                "",
                pending.schedule().actions().get(0).entry(),
                restore));
  }

  private void planRestores(RunResult run, List<Finding> harms) {
    Fired swap = run.fired().get(0);
    Kind placed = context.moveOf(swap.action()).restorableAs().orElse(null);
    // A swap that is red already needs no restore, unless that finding may turn out to be accepted.
    if (placed == null
        || (!context.options().has(Option.ACCEPTED)
            && harms.stream()
                .map(Finding::harm)
                .anyMatch(
                    harm ->
                        harm != Harm.READ
                            && HarmKinds.of(harm).filter(HarmKind::hitsDecoy).isPresent()))) {
      return;
    }
    Deque<CallKey> restores = new ArrayDeque<>();
    Set<String> sites = new TreeSet<>();
    boolean endless =
        run.ending().status() == Ending.Status.TIMED_OUT
            || run.trace().size() >= RunResult.MAX_CALLS;

    for (Call call : run.trace().subList(swap.call() + 1, run.trace().size())) {
      Step step = call.step(swap.action().entry());
      // A run that never ends has no last try, and its first few stand for the rest.
      boolean repeat = endless && call.key().occurrence() > ENDLESS_TRIES;
      if (step != null && step.kind() == placed && step.inReach() && !repeat) {
        CallKey key = keys.computeIfAbsent(call.key(), same -> same);
        if (sites.add(call.site().key())) {
          restores.addFirst(key);
        } else {
          restores.addLast(key);
        }
      }
    }
    if (!restores.isEmpty()) {
      map.plan(swap.action(), restores.size());
      queue.add(
          new Pending(
              round("restore" + swap.action().variant() + sites) + 1,
              order++,
              run.schedule(),
              restores));
    }
  }
}
