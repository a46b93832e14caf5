package dev.swaprace;

import dev.swaprace.internal.options.Options;
import dev.swaprace.internal.report.Origin;
import dev.swaprace.internal.search.Subject;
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

  private final Subject subject;

  private Scenario(Subject subject) {
    this.subject = subject;
  }

  public static Scenario of(String name, Body body) {
    return new Scenario(
        new Subject(
            name,
            "",
            Options.none(),
            Origin.of(Origin.From.PROVIDED, "", List.of()),
            null,
            run -> body.play(new Sandbox(run))));
  }

  /** Name the version under test, where one scenario runs against several. */
  public Scenario on(String target) {
    return new Scenario(
        new Subject(
            subject.name(),
            target,
            subject.options(),
            subject.origin(),
            subject.expected(),
            subject.player()));
  }

  /** Set an option by its name on the command line, as in {@code with("reach", "sticky")}. */
  public Scenario with(String option, String value) {
    return new Scenario(subject.with(subject.options().with(option, value)));
  }

  /**
   * State that the scenario must be red with this harm. As a test it then fails on any other
   * outcome.
   */
  public Scenario expectRed(Harm harm) {
    return new Scenario(
        new Subject(
            subject.name(),
            subject.target(),
            subject.options(),
            subject.origin(),
            harm,
            subject.player()));
  }

  /** For Swaprace's own runners. Its type is internal, and may change. */
  public Subject subject() {
    return subject;
  }
}
