package dev.swaprace.internal.driver;

import dev.swaprace.Scenario;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Coverage;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.run.Run;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.internal.run.harm.HarmKinds;
import dev.swaprace.internal.run.sandbox.Workspace;
import dev.swaprace.internal.targets.Targets;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Verdict;
import java.lang.invoke.MethodHandles;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hold a scenario as the search sees it.
 *
 * @param expected the harms that it must be red with, if it must be red
 * @param harms the kinds of harm to look for
 */
public record ScenarioDefinition(
    String name,
    String target,
    Options options,
    Origin origin,
    Set<Harm> expected,
    List<HarmKind> harms,
    Player player) {
  /** Play the scenario once. */
  public interface Player {
    void play(Run run, Targets targets, Script script) throws Throwable;

    /** Give sandboxes that outlive the scenario, if its target does. */
    default @Nullable Workspace workspace() {
      return null;
    }

    /** Give the runs that its searches share, if a suite searches it in several turns. */
    default @Nullable KeptRuns keptRuns() {
      return null;
    }
  }

  public static ScenarioDefinition of(String name, Origin origin, Player player) {
    return new ScenarioDefinition(
        name, "", Options.none(), origin, Set.of(), HarmKinds.ALL, player);
  }

  /** Read a scenario's private field, since a method for this would be part of the public API. */
  public static ScenarioDefinition of(Scenario scenario) {
    try {
      return (ScenarioDefinition)
          MethodHandles.privateLookupIn(Scenario.class, MethodHandles.lookup())
              .findVarHandle(Scenario.class, "definition", ScenarioDefinition.class)
              .get(scenario);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Scenario is of another release than the search", e);
    }
  }

  public ScenarioDefinition on(String version) {
    return new ScenarioDefinition(name, version, options, origin, expected, harms, player);
  }

  /** Add a harm to those that it must be red with. */
  public ScenarioDefinition expecting(Harm harm) {
    Set<Harm> all = EnumSet.of(harm);
    all.addAll(expected);
    return new ScenarioDefinition(name, target, options, origin, all, harms, player);
  }

  public ScenarioDefinition lookingFor(List<HarmKind> kinds) {
    return new ScenarioDefinition(name, target, options, origin, expected, kinds, player);
  }

  public ScenarioDefinition playedBy(Player other) {
    return new ScenarioDefinition(name, target, options, origin, expected, harms, other);
  }

  public ScenarioDefinition with(Options changed) {
    return new ScenarioDefinition(name, target, changed, origin, expected, harms, player);
  }

  public ScenarioDefinition from(Origin changed) {
    return new ScenarioDefinition(name, target, options, changed, expected, harms, player);
  }

  public boolean isExistingTest() {
    return origin.from() == Origin.From.TEST;
  }

  public String label() {
    return target.isEmpty() ? name : name + " [" + target + "]";
  }

  /** Report this scenario as one that has no result, for this reason. */
  public ScenarioReport unproved(String reason) {
    Coverage nothing =
        new Coverage(
            options.has(Option.RUNS) ? Coverage.Mode.FUZZ : Coverage.Mode.SEARCH,
            options.reach(),
            options.depth(),
            List.of(),
            options.all(Option.TRUST),
            options.failOn(),
            0,
            options.shard().index(),
            options.shard().count(),
            null,
            List.of(),
            0);
    return new ScenarioReport(
        name,
        target,
        Verdict.INCONCLUSIVE,
        0,
        0,
        List.of(),
        List.of(reason),
        List.of(),
        nothing,
        origin,
        options.toMap());
  }

  /** Say how a result differs from what the scenario should give, or return null if it does not. */
  public @Nullable String surprise(ScenarioReport report) {
    return new Expectation(expected, options.failFast()).missedBy(report);
  }
}
