package dev.swaprace.internal.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.call.Call;
import dev.swaprace.internal.call.Frame;
import dev.swaprace.internal.call.Resolver;
import dev.swaprace.internal.call.Site;
import dev.swaprace.internal.call.Step;
import dev.swaprace.internal.judge.Change;
import dev.swaprace.internal.judge.Decoys;
import dev.swaprace.internal.judge.FifoWatch;
import dev.swaprace.internal.judge.Leaks;
import dev.swaprace.internal.judge.RootWatch;
import dev.swaprace.internal.linux.Fs;
import dev.swaprace.internal.linux.Stat;
import dev.swaprace.internal.linux.SystemException;
import dev.swaprace.internal.report.Language;
import dev.swaprace.internal.report.Schedule;
import dev.swaprace.internal.sandbox.Lane;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.internal.sandbox.Tree;
import dev.swaprace.internal.sandbox.Trees;
import dev.swaprace.internal.text.Paths;
import dev.swaprace.internal.text.Text;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Take one scenario through one schedule: plant, run the target, judge, undo. */
public final class Run {
  /** The most calls on the root that one run may make. */
  public static final int MAX_CALLS = 100_000;

  private final Lane lane;
  private final Layout layout;
  private final Plan plan;
  private final Map<String, byte[]> supplied = new LinkedHashMap<>();
  private final Set<String> forbidden = new HashSet<>();
  private final Names names;
  private final Decoys decoys;
  private final Attacker attacker;
  private final Mover mover;
  private final FifoWatch fifos;
  private final Director director;
  private final List<Damage> damages = new ArrayList<>();
  private final Map<String, Kind> fixture = new HashMap<>();
  private List<Schedule.Action> scripted = List.of();
  private boolean everyCall;
  private boolean changedRoot;
  private @Nullable Target target;
  private @Nullable Ending ending;

  public Run(Lane lane, Plan plan) {
    this.lane = lane;
    this.plan = plan;
    layout = lane.layout();
    Resolver resolver = new Resolver(layout.base());
    names = new Names(plan.known(), plan.schedule());
    decoys = new Decoys(layout, lane.inotify(), supplied);
    attacker =
        new Attacker(
            layout, decoys, resolver, plan.scripted() ? Reach.ANCESTORS : plan.territory().reach());
    mover = new Mover(plan, layout, attacker, () -> Picture.of(layout, decoys, names));
    fifos = new FifoWatch(lane.workspace().timer());
    director = new Director(plan, layout, resolver, names, attacker, mover, fifos, lane.inotify());
  }

  public Lane lane() {
    return lane;
  }

  public boolean isClean() {
    return plan.purpose() == Plan.Purpose.CLEAN;
  }

  public boolean hasRaced() {
    return target != null;
  }

  public void supply(String name, byte[] content) {
    supplied.put(name, content);
  }

  public void forbid(String rule) {
    forbidden.add(rule);
  }

  public void script(List<Schedule.Action> actions, boolean beforeEveryCall) {
    scripted = actions;
    everyCall = beforeEveryCall;
  }

  /**
   * Run the target under the schedule. When this returns, the decoys are judged and the moves
   * undone.
   */
  public Ending race(Target raced) {
    target = raced;
    plan.schedule().additions().forEach(this::add);
    RootWatch watch = isClean() ? new RootWatch(layout, lane.inotify()) : null;
    List<Change> changes = new ArrayList<>();
    Ending end;
    try {
      mover.plant();
      end = raced.execute(lane, director);
    } finally {
      director.end();
      changes.addAll(fifos.end());
      attacker.unpin();
    }
    lane.requireInPlace();
    changes.addAll(
        decoys.judge(
            director.trace.stream().anyMatch(call -> call.operation() == Operation.LINK),
            director.gaps::add));
    long host = raced.host(lane);
    if (host != 0) {
      changes.addAll(
          lane.keep(Leaks.class, Leaks.class, Leaks::new)
              .find(host, layout, plan.purpose() != Plan.Purpose.ATTACK));
    }
    if (watch != null) {
      inspectCleanRun(watch, changes);
    }
    Blame blame = new Blame(layout, names, director.trace, mover.fired);
    for (Change change : changes) {
      Damage damage = blame.of(change);
      if (damage != null) {
        damages.add(damage);
      }
    }
    boolean endless =
        end.status() == Ending.Status.TIMED_OUT
            || (director.exhausted() && director.gaps.isEmpty());
    if (endless
        && !mover.fired.isEmpty()
        && damages.stream().noneMatch(damage -> damage.harm() == Harm.HANG)) {
      Fired last = mover.fired.get(mover.fired.size() - 1);
      damages.add(
          blame.at(firstLookup(last), Harm.HANG, last.action().entry(), "never finished", false));
    }
    attacker.undoAll();
    ending = end;
    return end;
  }

  /** Find the first call that met a move. For a planted one, that need not be the run's first. */
  private int firstLookup(Fired move) {
    int from = Math.max(0, move.call());
    return IntStream.range(from, director.trace.size())
        .filter(i -> director.trace.get(i).step(move.action().entry()) != null)
        .findFirst()
        .orElse(from);
  }

  private void add(Schedule.Addition addition) {
    String path = Paths.join(layout.root(), Paths.inside(addition.name()));
    if (Trees.mkdirs(layout.root(), Paths.parent(path)) && !Fs.lstat(path).exists()) {
      Tree.write(
          path,
          switch (addition.kind()) {
            case DIRECTORY -> Tree.Item.directory();
            case LINK ->
                Tree.Item.link(Paths.join(layout.root(), Paths.inside(addition.destination())));
            default -> Tree.Item.file("generated\n".getBytes(UTF_8));
          });
    }
  }

  private void inspectCleanRun(RootWatch watch, List<Change> changes) {
    watch.before().forEach((name, stat) -> fixture.put(name, stat.kind()));
    String unseen = watch.end(director.trace);
    changedRoot = watch.changed();
    if (unseen != null && director.gaps.isEmpty()) {
      director.gaps.add(unseen);
    }
    if (plan.territory().reach() != Reach.STICKY) {
      return;
    }
    // A temp file may be gone by the end, so each lookup counts as a sighting too.
    Map<String, Integer> modes = new TreeMap<>();
    BiConsumer<String, Integer> sighting = (path, mode) -> modes.merge(path, mode, (a, b) -> a | b);
    for (Call call : director.trace) {
      for (Step step : call.steps()) {
        if (step.kind() == Kind.FILE || step.kind() == Kind.DIRECTORY) {
          sighting.accept(step.path(), step.mode());
        }
      }
    }
    for (String name : Fs.names(layout.root())) {
      Stat stat = Fs.lstat(layout.root() + "/" + name);
      if (stat.kind() != Kind.LINK) {
        sighting.accept(layout.root() + "/" + name, stat.mode());
      }
    }
    modes.forEach(
        (path, mode) -> {
          if ((mode & 06) != 0
              && Paths.parent(path).equals(layout.root())
              && !fixture.containsKey(Paths.leaf(path))) {
            changes.add(
                new Change(
                    Harm.EXPOSED,
                    path,
                    "gave mode 0" + Integer.toOctalString(mode) + " to",
                    false));
          }
        });
  }

  /** Close the run, given what the scenario's own code threw. */
  public RunResult finish(@Nullable Throwable thrown) {
    Ending end = ending;
    List<String> gaps = new ArrayList<>(director.gaps);
    if (end == null) {
      gaps.add(
          thrown == null
              ? "The scenario never ran a target. Call race(...) in it."
              : isTrouble(thrown) || target != null
                  ? layout.scrub(trouble(thrown))
                  : "The scenario failed before its target ran ("
                      + layout.scrub(Text.summary(thrown))
                      + "). Fix its set-up.");
      end = new Ending(Ending.Status.FAILED, -1, thrown, "never ran", "");
    } else if (isTrouble(thrown) || end.thrown() instanceof OutOfMemoryError) {
      // It is no refusal and no failed assertion: the target did not get to show what it does.
      gaps.add(layout.scrub(trouble(requireNonNull(isTrouble(thrown) ? thrown : end.thrown()))));
    } else if (thrown != null && thrown != end.thrown() && (end.succeeded() || !isClean())) {
      if (isClean()) {
        end =
            new Ending(
                Ending.Status.FAILED,
                end.exitCode(),
                thrown,
                "failed its own assertion (" + Text.summary(thrown) + ")",
                end.output());
      } else {
        damages.add(
            new Damage(
                Harm.ASSERTION,
                "",
                layout.scrub(Text.summary(thrown)),
                -1,
                assertionSite(thrown),
                false));
      }
    }
    end =
        new Ending(
            end.status(),
            end.exitCode(),
            end.thrown(),
            isClean() ? layout.scrub(end.detail()) : end.detail(),
            isClean() ? layout.scrub(end.output()) : "");
    List<String> elsewhere;
    synchronized (director.elsewhere) {
      elsewhere = List.copyOf(director.elsewhere);
    }
    return new RunResult(
        plan.schedule(),
        director.trace,
        mover.fired,
        end,
        director.broken ? List.of() : damages,
        gaps,
        List.copyOf(director.notes),
        names.seen(),
        fixture,
        elsewhere,
        changedRoot,
        director.inputRead,
        new Script(scripted, everyCall, supplied.keySet(), forbidden),
        target == null ? Language.JAVA : target.language(),
        target != null && target.restartable(),
        mover.treeBefore,
        mover.treeAfter);
  }

  /** An assertion is one cause however many calls lead to it, so its site is its own line. */
  private static Site assertionSite(Throwable thrown) {
    if (thrown instanceof CheckFailed check) {
      return new Site(check.label(), List.of());
    }
    for (StackTraceElement element : thrown.getStackTrace()) {
      if (!element
          .getClassName()
          .matches(
              "(java|jdk|sun|kotlin|org\\.(junit|assertj|opentest4j|hamcrest|mockito)|com\\.google\\.common\\.truth)\\..*")) {
        return new Site(Frame.of(element).label(), List.of(Frame.of(element)));
      }
    }
    return new Site("the scenario's assertion", List.of());
  }

  /** Put a failure of Swaprace's own into words, with its remedy. */
  public static String trouble(Throwable failure) {
    if (failure instanceof OutOfMemoryError) {
      return "The JVM ran out of memory ("
          + failure.getMessage()
          + "), with a heap of "
          + (Runtime.getRuntime().maxMemory() >> 20)
          + " MiB. Give it more with -Xmx, in SWAPRACE_OPTS or the test JVM's flags; or use a"
          + " smaller fixture or fewer --jobs.";
    }
    return failure instanceof SystemException
        ? String.valueOf(failure.getMessage())
        : "Swaprace could not go on ("
            + Text.summary(failure)
            + "). Check any move of your own; otherwise please report this.";
  }

  private static boolean isTrouble(@Nullable Throwable thrown) {
    return thrown instanceof SystemException || thrown instanceof OutOfMemoryError;
  }
}
