package dev.swaprace.internal.driver;

import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.watch.Unvisited;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.targets.Targets;
import dev.swaprace.internal.targets.server.Pace;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Play a scenario in a sandbox, and play it again where a shortcut may have changed the result: a
 * mirror that was not whole, or a target that lives on from run to run.
 */
public final class Stage implements AutoCloseable {
  private final ScenarioDefinition.Player player;
  private final Map<Lane, Targets> targets = new ConcurrentHashMap<>();
  private final Pace pace = new Pace();
  private Unvisited unvisited = Unvisited.none();
  private @Nullable Remembering remembering;
  private volatile boolean restartEachRun;
  private volatile boolean changedByAttack;
  private volatile boolean boundByModes;
  private volatile boolean watchesCloses;
  private volatile boolean startsHere;

  Stage(ScenarioDefinition.Player player) {
    this.player = player;
  }

  void know(Baseline baseline) {
    RunResult clean = baseline.clean();
    unvisited = Unvisited.of(clean.fixture().keySet(), clean.trace(), clean.territories());
    remembering = new Remembering(baseline);
  }

  Unvisited unvisited() {
    return unvisited;
  }

  /** Have later runs show when the target closes a decoy. */
  public void watchCloses() {
    watchesCloses = true;
  }

  /** Have modes bind a target that runs as root. */
  public void bindByModes() {
    boundByModes = true;
  }

  /**
   * Have all later runs start in the user's directory. A target that lives on cannot move there.
   */
  void startHere() {
    startsHere = true;
    targets.values().forEach(Targets::restart);
  }

  boolean isBoundByModes() {
    return boundByModes;
  }

  boolean startsHere() {
    return startsHere;
  }

  public void restartEachRun() {
    restartEachRun = true;
  }

  /**
   * Say whether an attack was seen to change the target, which has been started anew for each run
   * since.
   */
  public boolean changedByAttack() {
    return changedByAttack;
  }

  RunResult play(Lane lane, Plan plan, long cutOff, Script script) {
    Targets own = targets.computeIfAbsent(lane, unused -> new Targets(pace));
    RunResult result = play(lane, own, plan, cutOff, script);
    Remembering memory = remembering;
    if (memory == null || restartEachRun || !result.host().remembersRuns()) {
      return result;
    }
    Supplier<RunResult> again = () -> play(lane, own, plan, cutOff, new Script());
    if (result.host() == Host.SERVER && memory.strayed(result)) {
      own.restart();
      result = again.get();
    }
    if (!result.fired().isEmpty() && memory.actsOnlyOnce(result, again)) {
      changedByAttack = true;
      restartEachRun = true;
    }
    return result;
  }

  private RunResult play(Lane lane, Targets own, Plan plan, long cutOff, Script script) {
    Optional<RunResult> result =
        lane.use(
            cutOff,
            () -> {
              Run run = new Run(lane, plan, script.supplied());
              if (boundByModes) {
                run.bindByModes();
              }
              if (watchesCloses) {
                run.watchCloses();
              }
              if (startsHere) {
                lane.startHere();
              }
              // A denial, like a move, leads to code that the user's own command does not run.
              if (((run.isAttack() || boundByModes) && lane.boundary().enforce())
                  || restartEachRun) {
                own.restart();
              }
              RunResult ended = finish(run, own, script);
              if (!run.lackedDecoys()) {
                return Optional.of(ended);
              }
              unvisited.learn(ended.trace(), ended.territories());
              // The target must not remember a run that is thrown away.
              own.restart();
              return Optional.empty();
            });
    return result.orElseGet(() -> play(lane, own, plan.whole(), cutOff, new Script()));
  }

  private RunResult finish(Run run, Targets own, Script script) {
    try {
      player.play(run, own, script);
      return run.finish(null);
    } catch (UsageException | CancellationException e) {
      throw e;
    } catch (Throwable e) {
      return run.finish(e);
    }
  }

  @Override
  public void close() {
    targets.values().forEach(Targets::close);
  }
}
