package dev.swaprace;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.model.Harm;
import java.util.List;

/**
 * Name a fixture, a target and their assertions, for the command line or for
 * {@code @RaceScenarios}.
 */
public final class Scenario {
  /** Play one run: set up the root, call {@code race}, and assert. */
  @FunctionalInterface
  public interface Body {
    void play(Sandbox box) throws Throwable;
  }

  /** Offer scenarios. The command line finds providers with {@code ServiceLoader}. */
  public interface Provider {
    List<Scenario> scenarios();
  }

  /** {@link ScenarioDefinition#of(Scenario)} reads this by its name. */
  private final ScenarioDefinition definition;

  private Scenario(ScenarioDefinition definition) {
    this.definition = definition;
  }

  public static Scenario of(String name, Body body) {
    return new Scenario(
        ScenarioDefinition.of(
            name,
            Origin.of(Origin.From.PROVIDED, "", List.of()),
            (run, targets, script) -> body.play(new Sandbox(run, targets, script))));
  }

  /** Name the version under test, where one scenario runs against several. */
  public Scenario on(String target) {
    return new Scenario(definition.on(target));
  }

  /** Set an option by its name on the command line, as in {@code with("reach", "sticky")}. */
  public Scenario with(String option, String value) {
    return new Scenario(definition.with(definition.options().with(option, value)));
  }

  /**
   * State that the scenario must be red with this harm. As a test it then fails on any other
   * outcome, and on any further cause that does not do this harm. Call it again to expect another.
   */
  public Scenario expectRed(Harm harm) {
    return new Scenario(definition.expecting(harm));
  }
}
