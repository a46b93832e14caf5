package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.sandbox.Lane;
import java.time.Duration;
import java.util.List;

/**
 * Run existing tests one at a time, each with the sandbox's TMPDIR. It lives on from run to run
 * where it can.
 */
public interface TestRunner extends AutoCloseable {
  /**
   * Run a test. The detail of a failure has the lines that it came through after its first line.
   */
  Ending run(TestCase test, Lane lane, CallHandler handler, Duration timeout);

  /**
   * Do the same inside the sandbox's boundary, with no change of an earlier run left in the copy.
   *
   * @param remains what the test left in the suite's own run, which it is not to see
   */
  default Ending runConfined(
      TestCase test, List<String> remains, Lane lane, CallHandler handler, Duration timeout) {
    lane.prepareSurroundings();
    lane.boundary().enforce();
    lane.boundary().discardChanges();
    lane.boundary().hide(remains);
    return run(test, lane, handler, timeout);
  }

  /**
   * Say whether each run is to have a process of its own: a Node that goes on to its timers and its
   * exit handlers, or a Python that does not fork. Other runners do not heed that.
   */
  default void runToExit(boolean wanted) {}

  /**
   * Have its process load the next test's file in the place of the one that it has. Say whether it
   * can.
   */
  default boolean turnToAnotherFile() {
    return false;
  }

  /** Say whether the latest run was a fork that lacked some threads of its runner's. */
  default boolean leavesThreadsBehind() {
    return false;
  }

  /** Say what lives on from the latest run to the next. */
  default Host host() {
    return Host.RUNNER;
  }

  /** Say whether its process serves one run after another. */
  default boolean livesOn() {
    return host() != Host.NONE;
  }

  /** Say whether the next run starts a new process. */
  boolean isFresh();

  /** End its process. A later run starts another. */
  @Override
  void close();
}
