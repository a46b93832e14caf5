package dev.swaprace.internal.judge;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.report.Work;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.Moves;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Judge the two harms that change no decoy: the target takes in changed content, or puts a link out
 * of reach. Code that checks nothing does both by design, so they count only if the target refuses
 * the same move when it is planted.
 */
final class TakenIn {
  private static final int MAX_REMEMBERED = 256;

  /** Hold what is needed of a run that another is compared with. */
  private record Control(
      Set<Schedule.Action> fired,
      Behaviour behaviour,
      Set<Harm> harms,
      int printed,
      int calls,
      Map<EntryName, Long> changes,
      boolean rewrote) {
    static Control of(RunResult run) {
      return new Control(
          run.fired().stream().map(Fired::action).collect(toSet()),
          Behaviour.of(run),
          run.ending().succeeded()
              ? run.harms().stream().map(done -> done.kind().harm()).collect(toSet())
              : Set.of(),
          run.printed(),
          run.trace().size(),
          run.trace().stream()
              .filter(call -> call.request().writes() || call.operation() == Operation.UNLINK)
              .filter(call -> !call.failed())
              .collect(groupingBy(call -> call.subject().name(), counting())),
          run.harms().stream().anyMatch(done -> done.kind().wasRewritten()));
    }

    long changesTo(EntryName file) {
      return changes.getOrDefault(file, 0L);
    }
  }

  private final Trials trials;
  private final RunResult clean;
  private final Map<Schedule, Control> controls = new HashMap<>();

  TakenIn(Trials trials, RunResult clean) {
    this.trials = trials;
    this.clean = clean;
  }

  boolean isRefusedIfPlanted(Attack attack) {
    HarmDone done = attack.done();
    RunResult run = attack.run();
    Harm harm = attack.harm();
    Fired move = attack.carrier();
    if (!move.action().entry().equals(done.entry())
        || move.call() < 0
        || !run.ending().succeeded()) {
      return false;
    }
    Schedule others = others(move, run);
    Schedule without = harm == Harm.TAMPER ? whatFiresAlone(others) : others;

    if (done.kind().mayBeHeldBack()
        && !Behaviour.of(run).covers(usual(without).behaviour().withoutAttributes())) {
      return false;
    }
    for (Schedule.Action planted : earlier(move, run, harm)) {
      Control control = control(without.then(planted));
      if (control.fired().contains(planted)
          && (harm == Harm.TAMPER
              ? isRefusedOnlyIn(control, run, without, planted.entry())
                  && !(onlyReadsAgain(attack)
                      && control.behaviour().endsLike(usual(without).behaviour()))
                  && refusesEveryChange(without, planted)
              : !control.harms().contains(harm) && !copiesPlainLinks(attack, without, planted))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Say whether the use is the very call that was the check. Its caller, such as a loop in a test,
   * may stop at the first wrong result, but treats the last one no differently.
   */
  private static boolean onlyReadsAgain(Attack attack) {
    return checkOfContent(attack)
        .filter(check -> check.site().isSameCallAs(attack.done().site()))
        .isPresent();
  }

  /** Say whether anything checks the content that a move of a run has changed. */
  boolean isChecked(Fired change, RunResult run) {
    Schedule without = whatFiresAlone(others(change, run));
    return earlier(change, run, Harm.TAMPER).stream()
        .anyMatch(planted -> refusesEveryChange(without, planted));
  }

  private static Schedule others(Fired move, RunResult run) {
    EntryName entry = move.action().entry();
    return new Schedule(
        run.fired().stream()
            .map(Fired::action)
            .filter(action -> !action.entry().equals(entry) || action.move().equals(Moves.EXDEV))
            .toList(),
        run.schedule().additions());
  }

  /** Name the fetch that saw the real content: the last before the change, or one after it. */
  static Optional<Guard> checkOfContent(Attack attack) {
    Fired change = attack.carrier();
    List<Call> trace = attack.run().trace();
    Predicate<Call> ofReal = call -> call.subject().inode() == change.inode();
    List<Call> before = trace.subList(0, Math.max(0, change.call()));
    // One call of a library may open its file twice, as to tell its format.
    Predicate<Call> isOtherCall = call -> !call.site().stack().equals(attack.done().site().stack());
    return Stream.of(isOtherCall, isOtherCall.negate())
        .flatMap(
            which ->
                before.stream()
                    .filter(which.and(ofReal).and(Call::fetches))
                    .reduce((first, later) -> later)
                    .stream())
        .findFirst()
        .or(() -> trace.stream().filter(ofReal.and(Call::fetches)).findFirst())
        .or(() -> before.stream().filter(ofReal).reduce((first, later) -> later))
        .map(Guard::of);
  }

  /**
   * Tell a check of content from a parser, which refuses only the changes that spoil its format.
   * Content that the user supplies is known to matter.
   */
  private boolean refusesEveryChange(Schedule without, Schedule.Action planted) {
    return State.of(planted) == State.Change.SUPPLIED
        || Stream.of(State.Change.values())
            .filter(change -> change != State.Change.SUPPLIED)
            .map(change -> change.inPlaceOf(planted))
            .allMatch(
                change -> refuses(control(without.then(change)), usual(without), change.entry()));
  }

  /** Code that copies links as links, on purpose, may still stumble over one that leads nowhere. */
  private boolean copiesPlainLinks(Attack attack, Schedule without, Schedule.Action planted) {
    int call = attack.done().call();
    if (call < 0 || attack.run().trace().get(call).operation() != Operation.SYMLINK) {
      return false;
    }
    State plain = State.Link.to(attack.carrier().was() == Kind.MISSING ? Decoy.FILE : Decoy.MIRROR);
    return control(without.then(plain.inPlaceOf(planted))).harms().contains(Harm.PUBLISH);
  }

  private boolean refuses(Control changed, Control usual, EntryName file) {
    return !changed.behaviour().covers(usual.behaviour())
        || changed.changesTo(file) > usual.changesTo(file)
        || (changed.rewrote() && isOnlyRead(file));
  }

  /** A move on code that only a refusal reaches would spoil that refusal, and pass for another. */
  private Schedule whatFiresAlone(Schedule others) {
    return new Schedule(
        others.actions().stream().filter(action -> usual(others).fired().contains(action)).toList(),
        others.additions());
  }

  private Control usual(Schedule without) {
    return without.size() == 0 ? Control.of(clean) : control(without);
  }

  /**
   * List the same move before the start, and for what the target makes itself, before its first
   * use.
   */
  private static List<Schedule.Action> earlier(Fired move, RunResult run, Harm harm) {
    // Before the start there is no link to make again.
    Schedule.Action action =
        State.of(move) == State.Plain.SAME_LINK ? Attack.planted(move) : move.action();
    // A toggle of a directory above the entry would take away what came before it.
    int from =
        run.fired().stream()
            .filter(other -> State.of(other) instanceof State.Toggle && other.call() <= move.call())
            .filter(
                other ->
                    other.action().entry().holds(action.entry())
                        && !other.action().entry().equals(action.entry()))
            .mapToInt(Fired::call)
            .max()
            .orElse(-1);
    List<Schedule.Action> earlier =
        new ArrayList<>(
            from >= 0 || Names.varies(action.entry()) ? List.of() : List.of(action.before(null)));
    for (Call call : run.trace().subList(Math.max(0, from), move.call() + 1)) {
      // A file may have been checked under the name that it had before a rename.
      Step step =
          harm != Harm.TAMPER
              ? call.step(action.entry())
              : call.fetches()
                      && (call.subject().inode() == move.inode()
                          || call.equals(run.trace().get(move.call())))
                  ? call.subject().last()
                  : null;
      if (step != null && (harm == Harm.TAMPER || earlier.isEmpty())) {
        earlier.add(State.of(action).on(step.entry(), call.key()));
        break;
      }
    }
    return earlier;
  }

  private boolean isRefusedOnlyIn(
      Control planted, RunResult raced, Schedule without, EntryName file) {
    Control usual = usual(without);
    // To fetch a good copy in its place is a refusal too.
    boolean repairs =
        (planted.changesTo(file) > usual.changesTo(file)
                && Control.of(raced).changesTo(file) <= usual.changesTo(file))
            || (planted.rewrote() && !Control.of(raced).rewrote() && isOnlyRead(file));
    // A refusal with no exit code and no work left out still prints what the other refusal does.
    // Or it writes the files that the other one does, such as a.failed for a.
    Set<EntryName> written = Control.of(raced).changes().keySet();
    boolean saysSo =
        (raced.printed() == planted.printed() && raced.printed() != usual.printed())
            || (written.equals(planted.changes().keySet())
                && !written.equals(usual.changes().keySet()));
    // To end at the changed file is a refusal too, if the usual run goes on, even only to look.
    Call last = raced.trace().get(raced.trace().size() - 1);
    boolean stops =
        raced.trace().size() < usual.calls()
            && last.fetches()
            && last.steps().stream().anyMatch(Step::isAttackers);
    return !stops
        && (repairs || !planted.behaviour().covers(usual.behaviour()))
        && Behaviour.of(raced).covers(usual.behaviour())
        && !saysSo;
  }

  private boolean isOnlyRead(EntryName file) {
    Work work = clean.seen().work();
    return work.reads().contains(file) && !work.writes().contains(file);
  }

  private Control control(Schedule schedule) {
    if (controls.size() > MAX_REMEMBERED) {
      controls.clear();
    }
    return controls.computeIfAbsent(schedule, unused -> Control.of(trials.run(schedule)));
  }
}
