package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Kind;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;

/** Keep the runs that showed something new, and hand out first those that were mutated least. */
final class Corpus {
  private static final int MAX_KEPT = 2000;
  private static final int TRACE_BITS = 24;

  private record Kept(RunResult run, int cost, int order) {}

  private final Queue<Kept> kept =
      new PriorityQueue<>(Comparator.comparingInt(Kept::cost).thenComparingInt(Kept::order));
  private final Queue<Kept> frontier =
      new PriorityQueue<>(Comparator.comparingInt(Kept::cost).thenComparingInt(Kept::order));
  private final Set<String> sites = new HashSet<>();
  private final Set<String> pairs = new HashSet<>();

  /** One bit for each hash keeps the heap flat. Traces that collide count as one. */
  private final BitSet traces = new BitSet(1 << TRACE_BITS);

  private int order;

  /**
   * Keep a run if it reaches a new site or a new pair of successive calls, and say whether it did.
   */
  boolean offer(RunResult run) {
    boolean newSite = kept.isEmpty();
    boolean newPair = false;
    long trace = 0;
    String previous = "";
    Map<String, Integer> repeats = new HashMap<>();
    for (Call call : run.trace()) {
      String site = call.site().key();
      // A retry loop comes back to a site with the same name, and a walk with a deeper one.
      int repeat = Math.min(6, repeats.merge(site + call.subject().name(), 1, Integer::sum));
      boolean throughLink = call.steps().stream().anyMatch(step -> step.kind() == Kind.LINK);
      String seen = site + call.operation() + call.subject().kind() + throughLink + call.injected();
      newSite |= sites.add(site + repeat);
      newPair |= pairs.add(previous + " " + seen);
      newPair |= pairs.add(site + Math.min(8, call.subject().steps().size()));
      trace = trace * 1_000_003 + (seen + call.subject().name()).hashCode();
      previous = seen;
    }
    traces.set((int) ((trace * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - TRACE_BITS)));
    if ((newSite || newPair) && kept.size() < MAX_KEPT) {
      Kept entry = new Kept(run, run.fired().size() + run.schedule().additions().size(), order++);
      kept.add(entry);
      if (newSite) {
        frontier.add(entry);
      }
    }
    return newSite || newPair;
  }

  /** Choose a run to mutate: two times in three, one that reached new code. */
  RunResult next() {
    Queue<Kept> from = ++order % 3 == 0 ? kept : frontier;
    Kept chosen = from.remove();
    from.add(new Kept(chosen.run(), chosen.cost() + 1, order));
    return chosen.run();
  }

  int traces() {
    return traces.cardinality();
  }
}
