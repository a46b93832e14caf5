package dev.swaprace.internal.run;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Resolver;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.note.Note;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.harm.Blame;
import dev.swaprace.internal.run.harm.Evidence;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.harm.LaterUses;
import dev.swaprace.internal.run.sandbox.Ground;
import dev.swaprace.internal.run.sandbox.GroundWalks;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Ownership;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.run.watch.FifoWatch;
import dev.swaprace.internal.run.watch.TerritoryWatch;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Take one scenario through one schedule: plant, run the target, judge, undo. */
public final class Run {
  private final Lane lane;
  private final Plan plan;
  private final Territories territories;
  private final Ownership ownership;
  private final Names names;
  private final Decoys decoys;
  private final EntryChanger changer;
  private final ScheduleFollower follower;
  private final FifoWatch fifos;
  private final TerritoryWatch watch;
  private final CallRecorder recorder;
  private final List<String> gaps = new ArrayList<>();
  private TerritoryWatch.Seen seen = TerritoryWatch.Seen.NOTHING;
  private @Nullable Target target;
  private Host host = Host.NONE;
  private @Nullable Ending ending;
  private @Nullable Blame blame;
  private @Nullable LaterUses laterUses;
  private Predicate<Site> counts = site -> true;

  /** Take the attacker's own files, which the scenario supplies before it races. */
  public Run(Lane lane, Plan plan, Map<EntryName, byte[]> supplied) {
    this.lane = lane;
    this.plan = plan;
    territories = new Territories(lane.layout(), lane.workspace().options());
    Resolver resolver = new Resolver(lane.layout().base());
    names = new Names(plan.known(), plan.schedule());
    decoys = new Decoys(territories, lane.inotify(), supplied, plan.unvisited());
    ownership = new Ownership(territories);
    changer = new EntryChanger(territories, decoys, ownership, resolver, plan.scripted());
    follower = new ScheduleFollower(plan, territories, changer, decoys, names);
    fifos = new FifoWatch(lane.workspace().timer());
    watch = new TerritoryWatch(territories, lane.inotify());
    recorder =
        new CallRecorder(
            plan,
            territories,
            new GroundWalks(territories, lane.boundary(), resolver),
            names,
            ownership,
            follower,
            fifos,
            watch,
            lane.inotify(),
            () -> {
              lane.outside();
              decoys.guardOutside();
            });
  }

  public Lane lane() {
    return lane;
  }

  public Territories territories() {
    return territories;
  }

  public boolean isClean() {
    return plan.purpose() == Plan.Purpose.CLEAN;
  }

  /** Say whether it has moves, or entries that the fixture lacks. */
  public boolean isAttack() {
    return !plan.schedule().equals(Schedule.CLEAN);
  }

  /**
   * Give a target that runs as root each EACCES that an ordinary user would get in the territories.
   */
  public void bindByModes() {
    recorder.bindByModes();
  }

  /** Have each call that opens a decoy learn when that is closed. */
  public void watchCloses() {
    recorder.watchCloses();
  }

  public boolean isBoundByModes() {
    return recorder.isBoundByModes();
  }

  public boolean hasMadeAllMoves() {
    return follower.fired().size() >= plan.schedule().actions().size();
  }

  public boolean hasRaced() {
    return target != null;
  }

  /** Make a directory of the sandbox a territory, before the race or while the target runs. */
  public void bind(String name, String directory, Reach reach) {
    recorder.betweenCalls(
        () -> {
          Territory territory = territories.bind(name, directory, reach);
          if (hasRaced()) {
            enter(territory);
          }
        });
  }

  private void enter(Territory territory) {
    if (isClean()) {
      watch.add(territory);
    }
    follower.plant(territory);
  }

  /**
   * Run the target under the schedule. When this returns, the decoys are judged and the moves
   * undone.
   */
  public Ending race(Target raced) {
    if (raced.hasSurroundings() && lane.workspace().options().attacksTmp()) {
      lane.prepareSurroundings();
      bind(Territories.TMP, lane.layout().tmp(), Reach.STICKY);
    }
    target = raced;
    host = raced.keptIn();
    lane.add(plan.schedule().additions());
    raced.prepare(lane, recorder);
    Ending end;
    List<String> blockedOn;
    try {
      territories.all().forEach(this::enter);
      end = raced.execute(lane, recorder);
    } finally {
      blockedOn = release();
    }
    judge(raced, end, blockedOn);
    changer.undoAll();
    ending = end;
    return end;
  }

  /** Give what takes the calls between {@link #start} and {@link #stop}. */
  public CallHandler handler() {
    return recorder;
  }

  /**
   * Start to race a target that is under way. What the territories hold now is the fixture.
   *
   * @param made the names that it has made so far, in order
   * @param thread one of its threads
   */
  public void start(Target raced, Collection<String> made, int thread) {
    names.given(made);
    if (isClean()) {
      watch.learnOpenFiles(thread);
    }
    target = raced;
    territories.all().forEach(this::enter);
  }

  /** Say whether that target uses a name for the first time, and no earlier run has had it. */
  public boolean isNew(String name) {
    return names.isNew(name);
  }

  /**
   * Take such a name for one that its test has chosen, and make the moves that are planted on it.
   *
   * @param place where it is attacked, if no territory serves
   */
  public void give(String name, Optional<Ground> place) {
    recorder.betweenCalls(
        () -> {
          names.given(List.of(name));
          place.map(territories::bindTests).ifPresent(this::enter);
          territories.all().forEach(follower::plant);
        });
  }

  /** Judge the decoys and undo the moves, while that target waits. */
  public void stop() {
    Ending soFar = Ending.exited(0, 0, "");
    Evidence evidence = judge(requireNonNull(target), soFar, release());
    laterUses = new LaterUses(evidence, requireNonNull(blame), lane.inotify());
    changer.undoAll();
    ending = soFar;
  }

  /** List the operation of each call up to that stop, with whether it failed. */
  public List<Object> outcomes() {
    return recorder.end().trace().stream()
        .<Object>map(call -> List.of(call.operation(), call.failed()))
        .toList();
  }

  /**
   * Say whether the harm depends on what comes after that stop: the target may yet use a decoy that
   * it has opened, or refuse an input that it has taken in.
   */
  public boolean isUndecided() {
    return (laterUses != null && laterUses.arePossible())
        || (blame != null
            && blame.harms().stream().anyMatch(done -> done.kind().needsDefeatedCheck()));
  }

  /**
   * Learn how that target has ended, which may be before its {@link #start}, what it lives on in,
   * and whose harm counts.
   */
  public void ended(Ending end, Host keptIn, Predicate<Site> counted) {
    Optional.ofNullable(laterUses).ifPresent(LaterUses::end);
    host = keptIn;
    ending = end;
    counts = counted;
  }

  private List<String> release() {
    recorder.end();
    List<String> blockedOn = fifos.end();
    ownership.unpin();
    return blockedOn;
  }

  private Evidence judge(Target raced, Ending end, List<String> blockedOn) {
    lane.requireInPlace();
    CallRecorder.Recording recording = recorder.end();
    for (Call call : recording.trace()) {
      if (call.request().opens()) {
        lane.opened(call.subject().inode());
      }
    }
    Inotify.Events events = lane.inotify().take();
    DecoyStates states = decoys.end(events);
    states.count(recording.silentUses());
    if (states.lostEvents()) {
      gaps.add(Inotify.OVERFLOWED);
    }
    long process = raced.host(lane);
    List<String> leftOpen =
        process == 0
            ? List.of()
            : lane.descriptors()
                .findNew(process, territories, plan.purpose() != Plan.Purpose.ATTACK);
    seen = isClean() ? watch.end(recording.trace(), events) : seen;
    if (seen.gap() != null && recording.gaps().isEmpty()) {
      gaps.add(seen.gap());
    }
    boolean endless =
        end.status() == Ending.Status.TIMED_OUT
            || (recorder.exhausted() && recording.gaps().isEmpty());
    boolean hostile = lane.workspace().options().expectedExit() == Options.ANY_EXIT;
    Evidence evidence =
        new Evidence(
            territories,
            ownership,
            recording.trace(),
            follower.fired(),
            states,
            seen.fixture(),
            blockedOn,
            leftOpen,
            endless,
            recording.createdWith(),
            hostile,
            !end.succeeded() || (hostile && end.exitCode() != 0));
    blame = new Blame(evidence, names::relabel);
    for (HarmKind kind : plan.harms()) {
      kind.find(evidence, blame);
    }
    return evidence;
  }

  /** Say whether the run must be made again with whole mirrors, once it is finished. */
  public boolean lackedDecoys() {
    return decoys.fellShort(recorder.end().trace());
  }

  /** Close the run, given what the scenario's own code threw. */
  public RunResult finish(@Nullable Throwable thrown) {
    Ending whole = conclude(thrown);
    CallRecorder.Recording recording = recorder.end();
    gaps.addAll(lane.boundary().failures());
    return new RunResult(
        plan.schedule(),
        territories,
        recording.trace(),
        follower.fired(),
        whole.toKeep(lane.layout(), isClean()),
        recording.broken() || blame == null
            ? List.of()
            : blame.harms().stream().filter(done -> counts.test(done.site())).toList(),
        Stream.concat(recording.gaps().stream(), gaps.stream().map(lane.layout()::scrub)).toList(),
        notes(recording),
        names.seen(),
        recorder.elsewhere.places(),
        recorder.elsewhere.changes(),
        whole.output().replace(lane.layout().base(), "").hashCode(),
        seen.renamed(names::asGiven, names::lasting),
        recording.inputRead(),
        target == null ? Language.JAVA : target.language(),
        host,
        follower.treeBefore(),
        follower.treeAfter());
  }

  private List<Note> notes(CallRecorder.Recording recording) {
    List<Note> notes = new ArrayList<>(recording.notes());
    notes.addAll(lane.boundary().notes(isAttack()));
    // In the finding's table, such a move would look impossible.
    if (recorder.movedLate() && blame != null && !blame.harms().isEmpty()) {
      notes.add(
          Note.of(
              "A move in a directory that the target has taken over is shown at the next call that"
                  + " meets it. The attacker makes it just before that directory is closed."));
    }
    return notes;
  }

  /** Decide what a throw means: a faulty set-up, trouble of our own, or a failed assertion. */
  private Ending conclude(@Nullable Throwable thrown) {
    Ending end = ending;
    if (end == null) {
      gaps.add(
          thrown == null
              ? "The scenario never ran a target. Call race(...) in it."
              : Trouble.is(thrown) || hasRaced()
                  ? Trouble.describe(thrown)
                  : "The scenario failed before its target ran ("
                      + Text.summary(thrown)
                      + "). Fix its set-up.");
      return new Ending(Ending.Status.FAILED, -1, thrown, "never ran", "");
    }
    Throwable trouble =
        Trouble.is(thrown) ? thrown : end.thrown() instanceof OutOfMemoryError full ? full : null;
    if (trouble != null) {
      gaps.add(Trouble.describe(trouble));
    } else if (thrown != null && thrown != end.thrown()) {
      if (isClean()) {
        return end.succeeded() ? end.failingItsAssertion(thrown) : end;
      }
      for (HarmKind kind : plan.harms()) {
        kind.findIn(thrown, requireNonNull(blame));
      }
    }
    return end;
  }
}
