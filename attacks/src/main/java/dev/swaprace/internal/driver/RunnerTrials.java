package dev.swaprace.internal.driver;

import dev.swaprace.internal.judge.Trials;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;

/** Make the judge's runs within the search's budget. Past it they throw {@link Halted}. */
public final class RunnerTrials implements Trials {
  private final Runner runner;
  private final RandomNames names;

  public RunnerTrials(Runner runner) {
    this.runner = runner;
    names = new RandomNames(runner);
  }

  @Override
  public RunResult run(Schedule schedule, int number) {
    return runner.runUnlessKept(schedule, number);
  }

  @Override
  public RunResult fire(Schedule schedule) {
    return runner.fire(schedule, Plan.Purpose.ATTACK);
  }

  @Override
  public boolean isRandom(Fired move, RunResult run) {
    return names.holdFor(move, run);
  }
}
