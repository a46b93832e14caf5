package dev.swaprace.internal.search;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.attacker.Attacker;
import dev.swaprace.internal.attacker.Behaviour;
import dev.swaprace.internal.attacker.FollowUp;
import dev.swaprace.internal.attacker.FollowUps;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.spi.Move;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;

/** Try every move that fits before every call, and then whatever each run calls for. */
final class Exhaustive {
  private static final int WAVE = 32;

  /**
   * Hold some schedules that came from one run, and take their turns one by one.
   *
   * @param from the moves of that run
   * @param usual the target's behaviour in it, if a schedule that repeats it is a dead end
   */
  private record Pending(
      int round,
      int order,
      List<Schedule> schedules,
      int next,
      List<Schedule.Action> from,
      OptionalLong usual,
      boolean backedOff) {
    Schedule schedule() {
      return schedules.get(next);
    }

    /** Count the moves that must fire. Past a changed one, the target may take another way. */
    int certain() {
      List<Schedule.Action> actions = schedule().actions();
      return 1
          + IntStream.range(0, from.size())
              .filter(at -> !from.get(at).equals(actions.get(at)))
              .findFirst()
              .orElse(from.size());
    }
  }

  private final SearchContext context;
  private final CallMap map;
  private final Queue<Pending> queue =
      new PriorityQueue<>(Comparator.comparingInt(Pending::round).thenComparingInt(Pending::order));
  private final Map<String, Integer> rounds = new HashMap<>();
  private final Deque<Pending> deep = new ArrayDeque<>();
  private final WeakEntries weak;
  private final Set<String> planned = new HashSet<>();
  private final Options.Shard shard;
  private List<FollowUp> followUps = FollowUps.AFTER_SCRIPT;
  private int order;
  private int everywhere;
  private int timedOut;

  Exhaustive(SearchContext context, CallMap map) {
    this.context = context;
    this.map = map;
    weak = new WeakEntries(context);
    shard = context.options().shard();
  }

  /** Plan the schedules of one move. */
  void planAll() {
    followUps = context.definition().followUps();
    List<Call> calls = context.baseline().shared();
    Map<EntryName, Integer> countsFrom = new HashMap<>();
    for (int index = 0; index < calls.size(); index++) {
      // The plan is cut short only where run() will say that the budget ended.
      if (!queue.isEmpty() && context.runner().outOfTime()) {
        return;
      }
      Call call = calls.get(index);
      for (Step step : call.steps()) {
        if (index
            >= countsFrom.computeIfAbsent(
                step.entry(), entry -> context.trust().countsFrom(entry, calls))) {
          context.moves().forEach(move -> planMove(call, step, move));
        } else if (context.attacks(Moves.SYMLINK)
            && context.trust().passedGuard(step.entry(), calls, index)) {
          plan(RootTrust.refusedSwap(step.entry()).before(call.key()), call.site().key());
        }
      }
    }
    Set<CallKey> shared = calls.stream().map(Call::key).collect(toSet());
    for (Attacker.Branch branch :
        context.follow(context.baseline().clean(), List.of(), followUps)) {
      branch.schedules().stream()
          .map(schedule -> schedule.actions().get(0))
          .filter(action -> shared.contains(action.before()))
          .forEach(action -> plan(action, ""));
    }
    if (everywhere == 0) {
      context
          .remarks()
          .note(
              "No call looks up an entry that this attacker can change, so there was no schedule to"
                  + " run.");
    }
  }

  private void planMove(Call call, Step step, Move move) {
    List<Schedule.Action> actions = context.openings().firstBefore(call, step, move);
    // A listing shows a planted link before any call looks it up, so planting is a schedule of its
    // own. It also
    // comes before the target can have made a directory above the entry.
    boolean fits = !actions.isEmpty() || (!step.inReach() && move.name().equals(Moves.SYMLINK));
    if (fits && !context.trust().trusts(step.entry())) {
      context
          .openings()
          .atStart(step.entry(), step.role(), move)
          .forEach(action -> plan(action, "start" + call.site().key() + step.role()));
    }
    actions.forEach(action -> plan(action, call.site().key() + step.role() + step.kind()));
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
    Schedule schedule = Schedule.of(List.of(action));
    if (!isNew(schedule)) {
      return;
    }
    everywhere++;
    weak.planned(action);
    // A move's variants lead to each other, so they stay in one shard.
    String place = new Schedule.Action(action.move(), "", action.entry(), action.before()).label();
    if (Integer.parseInt(Text.digest(6, place), 16) % shard.count() == shard.index() - 1) {
      add(
          new Pending(
              round(site + action.move() + action.variant()),
              order++,
              List.of(schedule),
              0,
              List.of(),
              OptionalLong.empty(),
              false));
    }
  }

  private boolean isNew(Schedule schedule) {
    return planned.add(Text.digest(16, schedule.label()));
  }

  /** Count the schedules like this one, so that the first of each kind runs before any second. */
  private int round(String kind) {
    return rounds.merge(kind, 1, Integer::sum);
  }

  /** Run the plan, and say whether it was finished. */
  boolean run() {
    int size = 4;
    while (hasMore()) {
      List<Pending> wave = new ArrayList<>();
      while (wave.size() < size && !queue.isEmpty()) {
        wave.add(next());
      }
      size = Math.min(WAVE, 2 * size);
      List<RunResult> results =
          context.runner().runAll(wave.stream().map(Pending::schedule).toList());
      boolean goOn = results.size() == wave.size();
      Iterator<Pending> sources = wave.iterator();
      for (RunResult run : results) {
        Pending source = sources.next();
        while (!source.schedule().equals(run.schedule())) {
          source = sources.next();
        }
        read(run, source);
        goOn &= context.progress().update(map.ran, map.planned, context.collector().errors());
      }
      if (!goOn) {
        if (context.runner().failure() == null) {
          context.remarks().reason(unfinished());
        }
        return false;
      }
    }
    return true;
  }

  private Pending next() {
    Pending pending = queue.remove();
    if (pending.next() + 1 < pending.schedules().size()) {
      queue.add(
          new Pending(
              pending.round() + 1,
              order++,
              pending.schedules(),
              pending.next() + 1,
              pending.from(),
              pending.usual(),
              pending.backedOff()));
    }
    return pending;
  }

  private void read(RunResult first, Pending source) {
    RunResult run = first;
    if (run.fired().size() < source.certain() && !context.runner().outOfTime()) {
      context.collector().remark(first);
      run = context.runner().fire(first.schedule(), Plan.Purpose.ATTACK);
    }
    run = context.runner().withFixedNamesKnown(run, context.baseline().clean());
    List<Finding> harms = context.collector().enter(run);
    weak.ran(run, harms);
    if (run.fired().size() >= source.certain()) {
      map.ran(run.schedule().actions().get(0), harms);
    } else if (run.gaps().isEmpty()) {
      context
          .remarks()
          .reason(
              SearchContext.unfired(run)
                  + " The target does not make the same calls on every run: make it"
                  + " deterministic.");
    }
    timedOut += run.ending().status() == Ending.Status.TIMED_OUT ? 1 : 0;
    if (run.allFired()
        && (source.usual().isEmpty()
            || !harms.isEmpty()
            || source.usual().getAsLong() != Behaviour.of(run).calls())) {
      for (Attacker.Branch branch : context.follow(run, harms, followUps)) {
        plan(branch, run, source.round());
      }
    }
  }

  private void plan(Attacker.Branch branch, RunResult run, int after) {
    List<Schedule.Action> from = run.fired().stream().map(Fired::action).toList();
    Schedule.Action added =
        branch.schedules().get(0).actions().stream().skip(from.size()).findFirst().orElse(null);
    // Restores are too many to remember. One that runs twice costs only time.
    List<Schedule> schedules =
        added != null && context.moveOf(added).restores()
            ? branch.schedules()
            : branch.schedules().stream().filter(this::isNew).toList();

    if (!schedules.isEmpty()) {
      add(
          new Pending(
              after + 1,
              order++,
              schedules,
              0,
              from,
              branch.source().mustChangeBehaviour()
                  ? OptionalLong.of(Behaviour.of(run).calls())
                  : OptionalLong.empty(),
              branch.backedOff()));
    }
  }

  private void add(Pending pending) {
    if (isDeep(pending)) {
      deep.add(pending);
    } else {
      enqueue(pending);
    }
  }

  private void enqueue(Pending pending) {
    map.plan(pending.schedule().actions().get(0), pending.schedules().size());

    queue.add(pending);
  }

  /**
   * Say whether they add a move, other than a first restore or the first move after a squat or an
   * EXDEV.
   */
  private boolean isDeep(Pending pending) {
    List<Schedule.Action> actions = pending.schedule().actions();
    if (actions.size() == pending.from().size()) {
      return false;
    }
    String first = actions.get(0).move();
    return actions.size() > 2
        || first.equals(Moves.TOGGLE)
        || (actions.size() == 2
            && !context.moveOf(actions.get(1)).restores()
            && !first.equals(Moves.SQUAT)
            && !first.equals(Moves.EXDEV));
  }

  /** The deep schedules wait until all others have run, which shows the entries that need none. */
  private boolean hasMore() {
    if (queue.isEmpty()) {
      for (Pending pending; (pending = deep.poll()) != null; ) {
        boolean backedOff = pending.backedOff();
        List<Schedule> needed =
            pending.schedules().stream()
                .filter(schedule -> !weak.cover(schedule, backedOff))
                .toList();
        context
            .attacker()
            .skip(
                pending.schedules().size() - needed.size(),
                "further moves on an entry through which one move already does harm");
        if (!needed.isEmpty()) {
          enqueue(
              new Pending(
                  pending.round(),
                  pending.order(),
                  needed,
                  0,
                  pending.from(),
                  pending.usual(),
                  backedOff));
        }
      }
    }
    return !queue.isEmpty();
  }

  private String unfinished() {
    return "The budget ended after "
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
        + " use a smaller fixture.";
  }
}
