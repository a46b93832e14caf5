package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.RunResult;

/** Make the runs that the judge asks for. Any method may throw when time has run out. */
public interface Trials {
  /** Give a run of a schedule. It may be one that the search has made. */
  default RunResult run(Schedule schedule) {
    return run(schedule, 1);
  }

  /** Give one of several. Each number, from 1, has a run of its own. */
  RunResult run(Schedule schedule, int number);

  /** Run a schedule, and again if its moves do not fire. */
  RunResult fire(Schedule schedule);

  /** Say whether the name that a move had to guess is shown to be random. */
  boolean isRandom(Fired move, RunResult run);
}
