package dev.swaprace.internal.explore;

import dev.swaprace.internal.judge.Judge;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.RunResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Know which answers can lead to no other code than earlier ones have. */
final class DeadEnds {
  private record BacksOff(String line) {}

  private final Judge judge;
  private final Places places;
  private final Tried tried;
  private final GuardedRoutines routines;
  private final Set<List<Schedule.Action>> unchecked = new HashSet<>();

  DeadEnds(SearchContext context) {
    judge = context.judge();
    places = context.places();
    tried = context.tried();
    routines = new GuardedRoutines(tried.goesByLine() ? context.baseline().shared() : List.of());
  }

  void enter(RunSoFar whole) {
    RunResult run = whole.result();
    run.trace().stream()
        .filter(whole::backsOff)
        .forEach(call -> tried.add(new BacksOff(call.site().place())));
    Fired last = run.fired().get(run.fired().size() - 1);
    if (tried.goesByLine()
        && State.of(last) == State.Change.APPENDED
        && !judge.checksContent(last, run)) {
      unchecked.add(whole.schedule().actions());
    }
    Fired move = run.fired().get(0);
    if (run.fired().size() == 1
        && move.call() >= 0
        && State.of(move) instanceof State.Toggle
        && run.trace().stream().skip(move.call() + 1).noneMatch(places::isNew)) {
      tried.add(toggle(run.trace().get(move.call()), move.action()));
    }
  }

  /** Learn that a schedule is run. */
  void take(Candidate candidate) {
    branch(candidate).ifPresent(tried::add);
  }

  /**
   * In a suite, the code that a lone toggle leads to goes by the stack of the call that it is for.
   */
  private Optional<Object> branch(Candidate candidate) {
    Call call = candidate.call();
    State state = State.of(candidate.move());
    return tried.goesByLine() && candidate.schedule().size() == 1 && state instanceof State.Toggle
        ? Optional.of(
            List.of(
                candidate.answer(),
                state,
                call.site().key(),
                places.callersOf(call),
                call.key().occurrence(),
                call.lookups().stream().map(Lookup::kind).toList()))
        : Optional.empty();
  }

  boolean include(Candidate candidate) {
    if (branch(candidate).filter(tried::has).isPresent()
        || routines.areAllThatItFools(candidate)
        || hasNothingToMatch(candidate)
        || changesUncheckedContent(candidate)) {
      return true;
    }
    // Code that has found nothing may look again, and only then care what is there.
    boolean looksAgain =
        candidate.changed() == 1
            && State.of(candidate.first()) == State.Toggle.MISSING
            && candidate.call().request().checks();
    return candidate.answer() == Answer.OTHER_KIND_AGAIN
        && !looksAgain
        && tried.has(toggle(candidate.call(), candidate.move()));
  }

  /** Only code that refuses every small change has a check to defeat, so one change can tell. */
  private boolean changesUncheckedContent(Candidate candidate) {
    if (!(State.of(candidate.move()) instanceof State.Change change)
        || change == State.Change.SUPPLIED) {
      return false;
    }
    List<Schedule.Action> appended = new ArrayList<>(candidate.schedule().actions());
    appended.set(candidate.changed(), State.Change.APPENDED.inPlaceOf(candidate.move()));
    return unchecked.contains(appended);
  }

  /**
   * The same decoy again serves only to pass a comparison with a descriptor. Where a line makes
   * one, a plain swap has shown it to open a decoy and back off.
   */
  private boolean hasNothingToMatch(Candidate candidate) {
    EntryName entry = candidate.move().entry();
    return tried.goesByLine()
        && candidate.answer() == Answer.SAME_DECOY
        && candidate.servesFrom() >= 0
        && places.usesThrough(entry, 0).stream().map(places::lineOf).noneMatch(this::backsOff)
        && !places.isNamedBy(entry, call -> backsOff(call.site().place()));
  }

  private boolean backsOff(String line) {
    return tried.has(new BacksOff(line));
  }

  private Object toggle(Call before, Schedule.Action move) {
    return List.of(places.of(before, move.entry()), State.of(move));
  }
}
