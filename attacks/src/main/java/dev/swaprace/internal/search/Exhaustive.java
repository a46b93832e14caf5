package dev.swaprace.internal.search;

import dev.swaprace.internal.attacker.Attacker;
import dev.swaprace.internal.attacker.Behaviour;
import dev.swaprace.internal.attacker.FollowUp;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Text;
import java.time.Duration;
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
import java.util.function.BiFunction;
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
  private final BiFunction<List<Schedule>, RunResult, List<Schedule>> reduction;
  private final List<FollowUp> followUps;
  private final Loops loops;
  private final Patience withShallow;
  private final Patience withDeep;
  private boolean inDeep;
  private int order;
  private int timedOut;

  /** Take a way to leave out the follow-ups of a run that others stand for. */
  Exhaustive(
      SearchContext context,
      CallMap map,
      BiFunction<List<Schedule>, RunResult, List<Schedule>> reduction,
      List<FollowUp> followUps) {
    this.context = context;
    this.map = map;
    this.reduction = reduction;
    this.followUps = followUps;
    weak = new WeakEntries(context);
    loops = new Loops(context);
    withShallow = new Patience(context);
    withDeep = new Patience(context);
  }

  private void plan(FirstMoves.First first) {
    Options.Shard shard = context.options().shard();
    if (!first.represented()) {
      weak.planned(first.action());
    }
    if (shard.count() > 1
        && Integer.parseInt(Text.digest(6, first.lot()), 16) % shard.count() != shard.index() - 1) {
      return;
    }
    if (first.represented()) {
      map.represent(first.action(), 1);
      loops.represented(first);
    } else {
      start(first);
    }
  }

  private void start(FirstMoves.First first) {
    Schedule schedule = Schedule.of(List.of(first.action()));
    loops.started(first);
    if (isNew(schedule)) {
      add(
          new Pending(
              round(first.kind()),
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

  /** Run these, and all that they lead to. */
  void run(List<FirstMoves.First> firsts) {
    firsts.forEach(this::plan);
    if (map.planned > 0) {
      Duration least =
          Estimate.least(map.planned, context.runner().cleanRunTime(), context.options());
      context.progress().estimate(Estimate.atStart(map.planned, least, context.options()), least);
    }
    long start = System.nanoTime();
    int most = context.options().failFast() ? Math.max(4, context.options().jobs()) : WAVE;
    int size = 4;
    while (hasMore()) {
      List<Pending> wave = new ArrayList<>();
      while (wave.size() < size && !queue.isEmpty()) {
        Pending next = next();
        if (inDeep ? withDeep.admits() : (next.from().isEmpty() || withShallow.admits())) {
          wave.add(next);
        } else {
          map.plan(next.schedule().actions().get(0), -1);
          context
              .attacker()
              .skip(1, "a follow-up, for a call of a test in which harm was already found");
        }
      }
      size = Math.min(most, 2 * size);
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
        goOn &=
            context.progress().update(map.ran, map.planned, context.collector().errorsNotMeant());
      }
      if (context.failedFast()) {
        return;
      }
      if (!goOn) {
        if (context.runner().failure() == null) {
          context.remarks().reason(unfinished(Duration.ofNanos(System.nanoTime() - start)));
        }
        return;
      }
    }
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
    for (FirstMoves.First other : loops.released(run, harms)) {
      map.represent(other.action(), -1);
      start(other);
    }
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
      boolean repeats = loops.repeats(run, harms);
      for (Attacker.Branch branch : context.follow(run, harms, followUps)) {
        if (repeats) {
          context
              .attacker()
              .skip(
                  branch.schedules().size(),
                  "a follow-up to a move that only did the harm that it did in an earlier round of"
                      + " a loop");
        } else {
          plan(branch, run, source.round());
        }
      }
    }
  }

  private void plan(Attacker.Branch branch, RunResult run, int after) {
    List<Schedule.Action> from = run.fired().stream().map(Fired::action).toList();
    Schedule.Action added =
        branch.schedules().get(0).actions().stream().skip(from.size()).findFirst().orElse(null);
    List<Schedule> needed = reduction.apply(branch.schedules(), run);
    if (needed.size() < branch.schedules().size()) {
      map.represent(from.get(0), branch.schedules().size() - needed.size());
    }
    // Restores are too many to remember. One that runs twice costs only time.
    List<Schedule> schedules =
        added != null && context.moveOf(added).restores()
            ? needed
            : needed.stream().filter(this::isNew).toList();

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
      inDeep = true;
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

  private String unfinished(Duration spent) {
    return "The budget ended after "
        + map.ran
        + " of at least "
        + map.planned
        + " schedules. "
        + Estimate.inAll(
            map.ran,
            map.planned,
            map.ran == 0 ? context.runner().cleanRunTime() : spent.dividedBy(map.ran),
            context.options())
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
