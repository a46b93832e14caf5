package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Know the lines of a suite whose inner work needs no deep search. One line can call a library that
 * makes dozens of calls, as a database does. If that line lets planted links through, each of its
 * calls still gets each single answer, but the library's own branches and retries are not attacked:
 * the user could mend none of them. An answer that leads to another line is followed up as usual.
 */
final class InnerWork {
  /** Tell a line that follows a planted link from the other keys of harms. */
  private record Followed(String line) {}

  private final Places places;
  private final Tried tried;

  /** Maps each toggle that has answered a look to the line of that look. */
  private final Map<Schedule.Action, String> toggled = new HashMap<>();

  /** Maps each first move to the lines that it has led to by callers which the clean run lacks. */
  private final Map<Schedule.Action, Set<String>> detours = new HashMap<>();

  InnerWork(Places places, Tried tried) {
    this.places = places;
    this.tried = tried;
  }

  void enter(RunResult run) {
    if (!tried.goesByLine()) {
      return;
    }
    run.trace().stream()
        .filter(call -> !call.isBystanders() && !places.hasCallers(call))
        .forEach(
            call ->
                detours
                    .computeIfAbsent(run.fired().get(0).action(), unused -> new HashSet<>())
                    .add(call.site().place()));
    for (Fired move : run.fired()) {
      if (State.of(move) instanceof State.Toggle
          && move.call() >= 0
          && run.trace().get(move.call()).request().checks()) {
        toggled.put(move.action(), run.trace().get(move.call()).site().place());
      }
    }
  }

  /** Learn of a harm that needs no timing. */
  void followed(HarmDone done, KnownHarms.Known known) {
    if (tried.goesByLine() && done.wasRedirected() && isOfALine(done.site())) {
      tried.harmed(new Followed(done.site().place()), known);
    }
  }

  static boolean isOfALine(Site site) {
    return site.hasLine() || site.isInStartedProgram();
  }

  /**
   * Say whether a schedule attacks a started program at an entry that the user's code cannot have
   * guarded. Such a program makes hundreds of calls, and the user could mend none of its races. So
   * it gets only planted moves there, until it has followed one.
   */
  boolean isAProgramsOwnAffair(Candidate candidate) {
    Site site = candidate.call().site();
    EntryName entry = candidate.move().entry();
    boolean isPlanted = candidate.schedule().size() == 1 && candidate.move().before() == null;
    return tried.goesByLine()
        && site.isInStartedProgram()
        && (!isPlanted || isFollowed(site.place()))
        && !isNamedByUser(entry, InnerWork::mayGuard)
        && !(entry.isInside() && isNamedByUser(entry.parent(), call -> call.request().opens()));
  }

  private boolean isNamedByUser(EntryName entry, Predicate<Call> wanted) {
    return places.isNamedBy(entry, wanted.and(call -> !call.site().isInStartedProgram()));
  }

  /** Whatever does not follow a link may refuse or remove one, and a read may check the content. */
  private static boolean mayGuard(Call call) {
    return call.request().checks()
        || !call.request().follows(call.lookups().size() - 1)
        || call.fetches();
  }

  /** Say whether a schedule would only steer such work, or attack where it has been steered. */
  boolean isAllThatItSteers(Candidate candidate) {
    Call call = candidate.call();
    List<Schedule.Action> moves = candidate.schedule().actions();
    State state = State.of(candidate.move());
    // A move between two file systems is common enough to be raced like any other code.
    if (State.of(candidate.first()) == State.Plain.EXDEV
        || !isFollowed(call.site().place())
        || !detours.getOrDefault(candidate.first(), Set.of()).stream().allMatch(this::isFollowed)) {
      return false;
    }
    if (places.isNew(call)) {
      return moves.size() > 1 && (state.onlySteers() || places.hasCallers(call));
    }
    return (state == State.Plain.RESTORE && places.returnsToItsName(call))
        || moves.stream()
            .flatMap(move -> Stream.ofNullable(toggled.get(move)))
            .anyMatch(this::isFollowed);
  }

  private boolean isFollowed(String line) {
    return tried.harmAt(new Followed(line)).isPresent();
  }
}
