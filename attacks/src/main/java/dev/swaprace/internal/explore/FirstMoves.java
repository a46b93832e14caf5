package dev.swaprace.internal.explore;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.system.text.Text;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Deal the schedules of one move out to the shards, and keep those that others stand for. */
final class FirstMoves {
  /** The most represented schedules that are run after all to give each entry its own warning. */
  private static final int MAX_FOR_WARNINGS = 100;

  private final SearchContext context;
  private final CallMap map;
  private final Frontier frontier;
  private final Map<Schedule.Action, String> lots = new HashMap<>();
  private final Map<String, List<Candidate>> represented = new HashMap<>();

  FirstMoves(SearchContext context, CallMap map, Frontier frontier) {
    this.context = context;
    this.map = map;
    this.frontier = frontier;
  }

  void planAll() {
    List<Candidate> all = frontier.firstMoves();
    if (all.isEmpty()) {
      context
          .remarks()
          .note(
              "No call looks up an entry that this attacker can change, so there was no schedule to"
                  + " run.");
    }
    BitSet others = frontier.represented(all, context.baseline().shared(), List.of());
    Map<String, Set<String>> places =
        all.stream().collect(groupingBy(FirstMoves::family, mapping(FirstMoves::place, toSet())));
    for (int index = 0; index < all.size(); index++) {
      Candidate first = all.get(index);
      // Threads can make two shards choose differently among moves that stand for each other.
      boolean many =
          !context.options().exhaustive()
              && requireNonNull(places.get(family(first))).size() > StandIns.FEW;
      plan(first, many ? family(first) : place(first), others.get(index));
    }
  }

  void planBeforeEveryCall(Schedule.Action move) {
    List<Call> calls = context.baseline().shared();
    for (int index = 0; index < calls.size(); index++) {
      Call call = calls.get(index);
      if (call.steps().stream().anyMatch(step -> step.entry().equals(move.entry()))) {
        Schedule schedule = Schedule.of(List.of(move.before(call.key())));
        Candidate first = new Candidate(schedule, 0, Answer.MOVE, call, index, -1);
        plan(first, place(first), false);
      }
    }
    if (lots.isEmpty()) {
      context
          .remarks()
          .reason(
              "No call looks up "
                  + move.entry()
                  + ", so the scripted move never fired. Name an entry that the target uses.");
    }
  }

  /** Take the lot: what all moves share that must run in one shard. */
  private void plan(Candidate first, String lot, boolean isRepresented) {
    Options.Shard shard = context.options().shard();
    lots.put(first.first(), lot);
    if (shard.count() > 1
        && Integer.parseInt(Text.digest(6, lot), 16) % shard.count() != shard.index() - 1) {
      return;
    }
    if (isRepresented) {
      map.represent(first.first(), 1);
      represented.computeIfAbsent(lot, unused -> new ArrayList<>()).add(first);
    } else {
      frontier.add(first);
    }
  }

  private static String family(Candidate first) {
    Schedule.Action action = first.first();
    Call call = first.call();
    return action.move()
        + (action.before() == null
            ? ""
            : Site.call(call.request()) + call.subject().name().equals(action.entry()));
  }

  /** A move's forms lead to each other, so they share a place. */
  private static String place(Candidate first) {
    Schedule.Action action = first.first();
    return new Schedule.Action(action.move(), "", action.entry(), action.before()).label();
  }

  /** With no line, a finding is one entry's alone, so the move that gave it stands for no other. */
  void ran(Schedule.Action first, List<Finding> findings) {
    String lot = lots.get(first);
    List<Candidate> others = represented.getOrDefault(lot, List.of());
    if (findings.stream()
        .filter(Finding::isOfOneEntry)
        .anyMatch(
            finding ->
                finding.fails(context.options().failOn()) || others.size() <= MAX_FOR_WARNINGS)) {
      represented.remove(lot);
      for (Candidate other : others) {
        map.represent(other.first(), -1);
        frontier.add(other);
      }
    }
  }
}
