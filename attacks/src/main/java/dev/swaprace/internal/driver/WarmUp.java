package dev.swaprace.internal.driver;

import dev.swaprace.internal.intercept.stack.NodeStack;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Plan;
import dev.swaprace.internal.run.RunResult;
import java.util.stream.Stream;

/** Make a scenario's first run. */
final class WarmUp {
  private WarmUp() {}

  /** Make it, and make it again if Swaprace's own set-up may be why it failed. */
  static RunResult run(Runner runner, ScenarioDefinition definition, Remarks remarks) {
    RunResult run = firstRun(runner);
    if (run.ending().succeeded()
        || run.ending().status() == Ending.Status.TIMED_OUT
        || definition.origin().from() != Origin.From.CHECK
        || definition.options().has(Option.CWD)
        || !runner.startHere()) {
      return run;
    }
    // A command that someone types may name its script, module or makefile by a relative path.
    RunResult here = firstRun(runner);
    if (here.ending().succeeded()) {
      remarks.note(
          "The command failed in an empty directory, so each run started in yours. Whatever it"
              + " changed there went to a private copy.");
    } else if (!here.ending().output().equals(run.ending().output())) {
      // Either failure may be the one that tells, since the private copy can cause the second.
      remarks.note("In an empty directory, the command " + run.ending().detail() + ".");
      CleanRunRemarks.noteOutput(run, remarks);
      remarks.note("It then failed in your directory too, with its changes in a private copy.");
    }
    return here;
  }

  private static RunResult firstRun(Runner runner) {
    RunResult run = runner.run(Schedule.CLEAN, Plan.Purpose.CLEAN);
    // Node's permission model refuses the script that gives its stacks, and a very old Node cannot
    // read it.
    if (!run.ending().succeeded()
        && Stream.of(NodeStack.SCRIPT, "ERR_ACCESS_DENIED", "NODE_OPTIONS")
            .anyMatch(run.ending().output()::contains)) {
      runner.preloadNothing();
      return runner.run(Schedule.CLEAN, Plan.Purpose.CLEAN);
    }
    return run;
  }
}
