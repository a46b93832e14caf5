package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.process.Input;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.sandbox.Lane;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Start a new process for each run of a test. */
final class FreshRunner implements TestRunner {
  private final Binaries binaries;
  private final Function<TestCase, List<String>> command;

  /** Take a command that exits with 0 if the test passes. */
  FreshRunner(Binaries binaries, Function<TestCase, List<String>> command) {
    this.binaries = binaries;
    this.command = command;
  }

  @Override
  public Ending run(TestCase test, Lane lane, CallHandler handler, Duration timeout) {
    Rerun rerun = new Rerun(test, handler, lane);
    try (Input none = Input.none()) {
      ProcessInterceptor.Exit exit =
          ProcessInterceptor.run(
              Rerun.launch(test.process(), command.apply(test), Map.of(), lane),
              none,
              rerun,
              Rerun.stacks(binaries, lane),
              lane.atMost(timeout),
              lane.workspace().sessions());
      return exit.timedOut() ? Rerun.timedOut() : endingOf(exit);
    }
  }

  /** What a failing test prints shows the lines that its failure came through. */
  private static Ending endingOf(ProcessInterceptor.Exit exit) {
    return exit.code() == 0
        ? Ending.exited(0, 0, "")
        : Ending.threw(null, "it exited with " + exit.code() + "\n" + exit.output(), false, "");
  }

  @Override
  public Host host() {
    return Host.NONE;
  }

  @Override
  public boolean isFresh() {
    return true;
  }

  @Override
  public void close() {}
}
