package dev.swaprace.internal.search;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.attacker.Attacker;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.spi.Move;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** List the schedules of one move that a search starts with, and deal them out to the shards. */
final class FirstMoves {
  /**
   * Hold one of them.
   *
   * @param kind the same for moves of which one should run before any second does
   * @param lot what all moves share that must run in one shard
   * @param represented whether moves before alike calls stand for it
   * @param loop the same for one move before every round of one call in a loop; or empty
   */
  record First(Schedule.Action action, String kind, String lot, boolean represented, String loop) {}

  private final SearchContext context;
  private final List<Call> calls;
  private final List<StandIns.Candidate> candidates = new ArrayList<>();
  private final Map<Schedule.Action, String> kinds = new HashMap<>();

  private FirstMoves(SearchContext context) {
    this.context = context;
    calls = context.baseline().shared();
  }

  /** List every move that fits before every call. */
  static List<First> all(SearchContext context, StandIns standIns) {
    FirstMoves moves = new FirstMoves(context);
    moves.addAll();
    if (moves.candidates.isEmpty()) {
      context
          .remarks()
          .note(
              "No call looks up an entry that this attacker can change, so there was no schedule to"
                  + " run.");
    }
    return context.options().exhaustive() ? moves.unreduced() : moves.reduced(standIns);
  }

  /** List one scripted move before every call that looks its entry up. */
  static List<First> beforeEveryCall(SearchContext context, Schedule.Action move) {
    FirstMoves moves = new FirstMoves(context);
    for (int index = 0; index < moves.calls.size(); index++) {
      Call call = moves.calls.get(index);
      if (call.steps().stream().anyMatch(step -> step.entry().equals(move.entry()))) {
        moves.add(move.before(call.key()), index, call.site().key());
      }
    }
    if (moves.candidates.isEmpty()) {
      context
          .remarks()
          .reason(
              "No call looks up "
                  + move.entry()
                  + ", so the scripted move never fired. Name an entry that the target uses.");
    }
    return moves.unreduced();
  }

  private void addAll() {
    Map<EntryName, Integer> countsFrom = new HashMap<>();
    Map<CallKey, Integer> indexes = new HashMap<>();
    for (int index = 0; index < calls.size(); index++) {
      if (!candidates.isEmpty()) {
        context.runner().requireTime();
      }
      Call call = calls.get(index);
      indexes.put(call.key(), index);
      for (Step step : call.steps()) {
        if (index
            >= countsFrom.computeIfAbsent(
                step.entry(), entry -> context.trust().countsFrom(entry, calls))) {
          for (Move move : context.moves()) {
            addMove(index, step, move);
          }
        } else if (context.attacks(Moves.SYMLINK)) {
          for (Schedule.Action swap : context.trust().refusedBefore(step.entry(), calls, index)) {
            add(swap.before(call.key()), index, call.site().key());
          }
        }
      }
    }
    for (Attacker.Branch branch :
        context.follow(context.baseline().clean(), List.of(), context.definition().followUps())) {
      for (Schedule schedule : branch.schedules()) {
        Schedule.Action action = schedule.actions().get(0);
        Integer index = indexes.get(action.before());
        if (index != null) {
          add(action, index, "");
        }
      }
    }
  }

  private void addMove(int index, Step step, Move move) {
    Call call = calls.get(index);
    List<Schedule.Action> actions = context.openings().firstBefore(call, step, move);
    // A listing shows a planted link before any call looks it up, so planting is a schedule of its
    // own. It also comes before the target can have made a directory above the entry.
    boolean fits = !actions.isEmpty() || (!step.inReach() && move.name().equals(Moves.SYMLINK));
    if (fits && !context.trust().trusts(step.entry())) {
      context
          .openings()
          .atStart(step.entry(), step.role(), move)
          .forEach(action -> add(action, index, "start" + call.site().key() + step.role()));
    }
    actions.forEach(action -> add(action, index, call.site().key() + step.role() + step.kind()));
  }

  private void add(Schedule.Action action, int call, String site) {
    if (kinds.putIfAbsent(action, site + action.move() + action.variant()) == null) {
      candidates.add(new StandIns.Candidate(action, call));
    }
  }

  /** A move's variants lead to each other, so they share a lot. */
  private List<First> unreduced() {
    return candidates.stream()
        .map(StandIns.Candidate::action)
        .map(
            action ->
                new First(
                    action, requireNonNull(kinds.get(action)), place(action).label(), false, ""))
        .toList();
  }

  /**
   * All moves that may stand for each other share a lot too, since threads can make two shards
   * choose differently among them.
   */
  private List<First> reduced(StandIns standIns) {
    Likeness likeness = standIns.likeness(calls, List.of());
    BitSet represented = standIns.represented(candidates, likeness, calls);
    List<String> families = candidates.stream().map(this::family).toList();
    List<String> loops = new ArrayList<>();
    Map<String, Set<Schedule.Action>> places = new HashMap<>();
    for (int index = 0; index < candidates.size(); index++) {
      Schedule.Action action = candidates.get(index).action();
      loops.add(
          likeness.roughly(candidates.get(index).call(), action.entry())
              + families.get(index)
              + action.variant());
      places.computeIfAbsent(families.get(index), unused -> new HashSet<>()).add(place(action));
    }
    Set<String> reducedLoops = represented.stream().mapToObj(loops::get).collect(toSet());
    List<First> firsts = new ArrayList<>();
    for (StandIns.Candidate candidate : candidates) {
      Schedule.Action action = candidate.action();
      String family = families.get(firsts.size());
      String loop = loops.get(firsts.size());
      firsts.add(
          new First(
              action,
              requireNonNull(kinds.get(action)),
              requireNonNull(places.get(family)).size() > StandIns.FEW
                  ? family
                  : place(action).label(),
              represented.get(firsts.size()),
              reducedLoops.contains(loop) ? loop : ""));
    }
    return firsts;
  }

  private String family(StandIns.Candidate candidate) {
    Schedule.Action action = candidate.action();
    Call call = calls.get(candidate.call());
    return action.move()
        + (action.before() == null
            ? ""
            : Site.call(call.request()) + call.subject().name().equals(action.entry()));
  }

  private static Schedule.Action place(Schedule.Action action) {
    return new Schedule.Action(action.move(), "", action.entry(), action.before());
  }
}
