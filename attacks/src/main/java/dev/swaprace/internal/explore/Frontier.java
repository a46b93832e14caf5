package dev.swaprace.internal.explore;

import dev.swaprace.internal.driver.Baseline;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.note.Limit;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.system.text.Text;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** Hold the schedules that runs have called for. The search and the fuzzer both pick from it. */
final class Frontier {
  /** Say which schedules come first. Within a tier, one of each kind comes before any second. */
  interface Order {
    int tier(Candidate candidate);

    Object kind(Candidate candidate);

    /** Give the most schedules of one kind that may wait. */
    default int room() {
      return Integer.MAX_VALUE;
    }
  }

  private record Waiting(Candidate candidate, int tier, int round, int number) {}

  private final SearchContext context;
  private final CallMap map;
  private final Order order;
  private final Expansion expansion;
  private final StandIns standIns;
  private final KnownHarms harms;
  private final DeadEnds deadEnds;
  private final Queue<Waiting> queue =
      new PriorityQueue<>(
          Comparator.comparingInt(Waiting::tier)
              .thenComparingInt(Waiting::round)
              .thenComparingInt(Waiting::number));
  private final Map<Object, Integer> rounds = new HashMap<>();
  private final Map<Object, Integer> waiting = new HashMap<>();
  private final Set<String> planned = new HashSet<>();
  private int number;

  Frontier(SearchContext context, CallMap map, Set<Answer> answers, Order order) {
    this.context = context;
    this.map = map;
    this.order = order;
    expansion = new Expansion(context, answers);
    standIns = new StandIns(context);
    harms = new KnownHarms(context);
    deadEnds = new DeadEnds(context);
  }

  /** List what the clean run calls for. None of it waits until it is added. */
  List<Candidate> firstMoves() {
    Baseline baseline = context.baseline();
    return unplanned(
        expansion.of(new RunSoFar(context, baseline.clean(), baseline.shared(), List.of())));
  }

  /** Mark those that moves before alike calls stand for. */
  BitSet represented(List<Candidate> candidates, List<Call> trace, List<Fired> fired) {
    return standIns.represented(candidates, trace, fired);
  }

  /** Learn from a run, and add what it calls for. */
  void extend(RunResult result, List<Finding> findings) {
    RunSoFar run = new RunSoFar(context, result, result.trace(), findings);
    harms.enter(run, findings);
    deadEnds.enter(run);
    List<Candidate> candidates = unplanned(expansion.of(run));
    BitSet represented = represented(candidates, result.trace(), result.fired());
    for (int index = 0; index < candidates.size(); index++) {
      if (represented.get(index)) {
        map.represent(candidates.get(index).first(), 1);
      } else {
        add(candidates.get(index));
      }
    }
  }

  private List<Candidate> unplanned(List<Candidate> candidates) {
    return candidates.stream()
        .filter(each -> planned.add(Text.digest(16, each.schedule().label())))
        .toList();
  }

  void add(Candidate candidate) {
    Object kind = order.kind(candidate);
    if (waiting.getOrDefault(kind, 0) < order.room()) {
      waiting.merge(kind, 1, Integer::sum);
      map.plan(candidate.first(), 1);
      queue.add(
          new Waiting(
              candidate, order.tier(candidate), rounds.merge(kind, 1, Integer::sum), number++));
    }
  }

  /** Give the next schedule that could show something new, and leave it waiting. */
  Optional<Candidate> peek() {
    while (!queue.isEmpty()) {
      Candidate next = queue.element().candidate();
      if (!deadEnds.include(next)) {
        if (!harms.cover(next)) {
          return Optional.of(next);
        }
        // In a suite that is no limit, since they could show no other cause.
        context.remarks().leftOut(Limit.KNOWN_HARM, context.tried().goesByLine() ? 0 : 1);
      }
      drop();
    }
    return Optional.empty();
  }

  /** Take the schedule that {@link #peek} gave. */
  Candidate take() {
    Candidate next = remove();
    deadEnds.take(next);
    return next;
  }

  private Candidate remove() {
    Candidate next = queue.remove().candidate();
    waiting.merge(order.kind(next), -1, Integer::sum);
    return next;
  }

  /** Leave it out, and do not count it as planned. */
  void drop() {
    map.plan(remove().first(), -1);
  }

  /** Count all schedules that it has been given. */
  int size() {
    return planned.size();
  }
}
