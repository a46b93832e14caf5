package dev.swaprace.internal.judge;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Apply the rule that the root's path is the caller's choice. A target that works through a root
 * which was a link from the start has no race there to win, and the report names that attacker as
 * not covered.
 */
public final class RootPaths {
  /**
   * Hold a check that refuses another directory than the target's own, and the swaps it refuses.
   */
  private record Marker(Guard check, List<Schedule.Action> refused) {}

  private static final int TRIES = 4;

  private final Set<EntryName> trusted = new HashSet<>();
  private final Map<EntryName, Marker> markers = new HashMap<>();
  private final List<String> reasons = new ArrayList<>();
  private final List<Note> notes = new ArrayList<>();

  /**
   * Plant a link at the root, and at its parent if that is in reach, and see what the target does.
   *
   * @param calls those that every clean run makes
   * @param underWay whether the target has already worked there, as in an existing test
   */
  public void probe(Trials trials, RunResult clean, List<Call> calls, boolean underWay) {
    Set<EntryName> unknown = new HashSet<>();
    Territories territories = clean.territories();
    for (EntryName entry :
        Stream.concat(territories.all().stream().map(Territory::top), Stream.of(EntryName.ANCESTOR))
            .toList()) {
      if (territories.includes(entry, Kind.DIRECTORY)
          && calls.stream().anyMatch(call -> call.step(entry) != null)) {
        RunResult run = plant(trials, State.Link.to(Decoy.MIRROR).on(entry, null));
        if (!run.allFired() || !run.gaps().isEmpty()) {
          reasons.addAll(run.gaps());
          reasons.add(
              "The run that tells whether the target trusts its root path could not be made. Deal"
                  + " with the other reasons, or use --strict-root.");
          unknown.add(entry);
        } else if (isUnmoved(run, clean, entry)
            || run.ending().status() == Ending.Status.STOPPED_BY_TEST
            || ((underWay || wasDenied(clean)) && worksThroughLinkToItself(trials, clean, entry))
            || stoppedByChance(trials, run, clean, entry)) {
          trusted.add(entry);
          findMarker(trials, clean, entry);
        }
      }
    }
    if (!trusted.isEmpty()) {
      notes.add(
          (trusted.contains(EntryName.ROOT) ? Note.Topic.TRUSTED_ROOT : Note.Topic.TRUSTED_PLACE)
              .note(
                  "The target trusts its root path: it works through a link at "
                      + (trusted.contains(EntryName.ROOT)
                          ? "the root"
                          : trusted.contains(EntryName.ANCESTOR)
                              ? "the root's parent"
                              : Collections.min(trusted).inFull())
                      + ", so its caller must pass a path that nobody else can redirect."
                      + " --strict-root makes this an error."));
    }
    // To count these in full could be a false red; the reason above already rules out green.
    trusted.addAll(unknown);
  }

  /** List why the probe proves less than it should, each with its remedy. */
  public List<String> reasons() {
    return List.copyOf(reasons);
  }

  public List<Note> notes() {
    return List.copyOf(notes);
  }

  private static RunResult plant(Trials trials, Schedule.Action link) {
    return trials.fire(Schedule.of(List.of(link)));
  }

  /**
   * A thread may do less in one run than in the next. So if a run has not resolved the link, it has
   * refused the link only if it does so each time.
   */
  private static boolean stoppedByChance(
      Trials trials, RunResult run, RunResult clean, EntryName entry) {
    return run.trace().stream().noneMatch(call -> resolves(call, entry))
        && IntStream.rangeClosed(2, TRIES)
            .mapToObj(number -> trials.run(run.schedule(), number))
            .anyMatch(again -> again.allFired() && isUnmoved(again, clean, entry));
  }

  /** A mirror's directories are open, so there the target does not do what a denial makes it do. */
  private static boolean wasDenied(RunResult clean) {
    return clean.trace().stream().anyMatch(call -> call.isForbidden() && call.failed());
  }

  /** Say whether a link at an entry changed nothing in what the target does. */
  private static boolean isUnmoved(RunResult run, RunResult clean, EntryName entry) {
    if (!run.ending().succeeded()
        || run.ending().exitCode() != clean.ending().exitCode()
        || !changes(run).containsAll(changes(clean))) {
      return false;
    }
    if (run.harms().stream().anyMatch(HarmDone::wasRedirected)) {
      return true;
    }
    // A target that returns quietly without working through the link has refused it, whatever its
    // exit code,
    // unless it had nothing to do or cannot have seen the link.
    boolean idle =
        !clean.seen().changed().contains(entry.top())
            && clean.seen().read().stream().noneMatch(read -> read.top().equals(entry.top()));
    return attempts(run, entry).containsAll(attempts(clean, entry))
        && (idle || run.trace().stream().noneMatch(call -> resolves(call, entry)));
  }

  /**
   * A target that knows its files from an earlier call may refuse a copy of them. Had the link been
   * there from its first call on, it would have led to those very files.
   */
  private static boolean worksThroughLinkToItself(Trials trials, RunResult clean, EntryName entry) {
    RunResult run = plant(trials, State.Plain.LINK_TO_ITSELF.on(entry, null));
    return run.allFired()
        && run.gaps().isEmpty()
        && clean.trace().stream()
            .anyMatch(call -> !call.request().checks() && call.step(entry) != null)
        && (endsInResolving(run, entry)
            || ((run.ending().succeeded() || endsPastRefusal(clean))
                && attempts(run, entry).containsAll(attempts(clean, entry))));
  }

  /**
   * Say whether a run ends once it has the real path of a file beyond the link. Whatever objects to
   * that path, such as a test's mock that knows only the usual one, objects to no directory.
   */
  private static boolean endsInResolving(RunResult run, EntryName entry) {
    List<Call> calls = run.ownCalls();
    Call last = calls.isEmpty() ? null : calls.get(calls.size() - 1);
    return last != null
        && last.request().looksForLink()
        && last.subject().name().isInside()
        && entry.holds(last.subject().name())
        && (last.operation() == Operation.REALPATH
            || last.steps().stream().noneMatch(Step::isAttackersLink));
  }

  /**
   * Say whether a run's last work is a change that takes effect at once, unlike an open. After that
   * nothing is left to refuse, and only the rest of its test can fail.
   */
  private static boolean endsPastRefusal(RunResult clean) {
    return clean.trace().stream()
        .map(Call::request)
        .filter(request -> !request.checks())
        .reduce((earlier, later) -> later)
        .filter(last -> last.destructive() && !last.opens())
        .isPresent();
  }

  /**
   * List a run's work, and its looks below an entry. Where else it looks depends on the entry's
   * real path, as when it resolves its working directory.
   */
  private static Set<List<Object>> attempts(RunResult run, EntryName entry) {
    return run.trace().stream()
        .filter(
            call ->
                entry.holds(call.subject().name())
                    ? call.subject().name().isInside() || !call.request().checks()
                    : !call.request().checks() && !call.failed())
        .map(call -> List.<Object>of(call.operation(), call.subject().name(), call.failed()))
        .collect(toSet());
  }

  /**
   * See whether the target backs off from another directory than its own, by a look at the
   * directory itself or at a marker in it.
   */
  private void findMarker(Trials trials, RunResult clean, EntryName entry) {
    Set<CallKey> looks =
        clean.trace().stream()
            .filter(call -> call.step(entry) != null && mayBeOfMarker(call, clean))
            .map(Call::key)
            .collect(toSet());
    if (entry.isAncestor() || looks.isEmpty()) {
      return;
    }
    Schedule.Action empty = State.Link.to(Decoy.EMPTY).on(entry, null);
    RunResult run = plant(trials, empty);
    Call last = run.trace().isEmpty() ? null : run.trace().get(run.trace().size() - 1);
    if (last == null || !looks.contains(last.key()) || !backsOff(run, clean)) {
      return;
    }
    List<Schedule.Action> refused = new ArrayList<>(List.of(empty));
    EntryName marker = last.subject().name();
    if (marker.isInside()) {
      // There is nothing to lose in an empty directory.
      Schedule.Action unmarked =
          new State.Link(Recipe.of(Decoy.MIRROR).fitted(marker.path(), Recipe.Shape.MISSING))
              .on(entry, null);
      if (backsOff(plant(trials, unmarked), clean)) {
        refused.add(unmarked);
      }
    }
    markers.put(entry, new Marker(Guard.of(last), refused));
  }

  private static boolean backsOff(RunResult run, RunResult clean) {
    return run.harms().isEmpty() && !Behaviour.of(run).covers(Behaviour.of(clean));
  }

  /**
   * A marker vouches for other entries, and is no input or output of the work on them. It may be
   * deleted along with them, and then it may be read too.
   */
  private static boolean mayBeOfMarker(Call look, RunResult clean) {
    EntryName name = look.subject().name();
    List<Call> uses = clean.trace().stream().filter(call -> !call.request().checks()).toList();
    if (name.isTop()) {
      return look.request().checks() && !uses.isEmpty();
    }
    boolean deletesOthers =
        uses.stream().anyMatch(call -> Looks.deletes(call) && !name.holds(call.subject().name()));
    return (look.request().checks() || (deletesOthers && look.fetches()))
        && uses.stream().anyMatch(call -> call.step(name) == null)
        && uses.stream()
            .filter(call -> call.step(name) != null)
            .allMatch(
                call -> deletesOthers && (Looks.deletes(call) || !call.request().destructive()));
  }

  /** List the swaps that a trusted entry's marker refuses, if it was checked before a call. */
  public List<Schedule.Action> refusedBefore(EntryName entry, List<Call> trace, int index) {
    Marker marker = markers.get(entry);
    return marker != null
            && trace.subList(0, Math.max(0, index)).stream()
                .anyMatch(call -> call.key().equals(marker.check().key()))
        ? marker.refused()
        : List.of();
  }

  /** Find the check of a marker that a swap of a trusted entry has got past. */
  Optional<Guard> guardBefore(Fired move, RunResult run) {
    EntryName entry = move.action().entry();
    return Optional.ofNullable(markers.get(entry))
        .filter(marker -> !refusedBefore(entry, run.trace(), move.call()).isEmpty())
        .map(Marker::check);
  }

  /** Say whether a move can give an attacker anything new. */
  boolean counts(Fired move, List<Call> trace) {
    EntryName entry = move.action().entry();
    return move.call() >= countsFrom(entry, trace)
        || refusedBefore(entry, trace, move.call()).contains(move.action().before(null));
  }

  /** List the kinds of change that a run set out to make below the root. */
  private static Set<Operation> changes(RunResult run) {
    return run.trace().stream()
        .filter(
            call ->
                call.request().destructive()
                    && (call.subject().name().isInside() || call.subject().name().isBesideRoot()))
        .map(Call::operation)
        .collect(toSet());
  }

  public List<EntryName> trusted() {
    return trusted.stream().sorted().toList();
  }

  public List<EntryName> guarded() {
    return markers.keySet().stream().sorted().toList();
  }

  public boolean trusts(EntryName entry) {
    return trusted.contains(entry);
  }

  /**
   * Give the index of the first call at which a swap of an entry counts: for a trusted one, after
   * the target has resolved or opened it.
   */
  public int countsFrom(EntryName entry, List<Call> trace) {
    if (!trusts(entry)) {
      return -1;
    }
    for (int i = 0; i < trace.size(); i++) {
      if (resolves(trace.get(i), entry)) {
        return i + 1;
      }
    }
    return Integer.MAX_VALUE;
  }

  private static boolean resolves(Call call, EntryName entry) {
    if (call.step(entry) == null) {
      return false;
    }
    boolean itself =
        call.subject().name().equals(entry) || call.subject().name().equals(entry.top());
    return switch (call.operation()) {
      case REALPATH -> true;
      case OPEN, CHDIR, READLINK -> itself;
      case STAT -> itself && !call.request().follows(0);
      default -> false;
    };
  }
}
