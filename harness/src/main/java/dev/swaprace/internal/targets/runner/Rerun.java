package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Trees;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Follow one more run of a test under the process interceptor, and hear how its plug-in ends it.
 */
final class Rerun extends Forwarding {
  /** What a runner gives to its workers, and what has it measure coverage. */
  private static final Pattern LEFT_OUT =
      Pattern.compile(
          "NODE_TEST_.*|NODE_V8_COVERAGE|NODE_CHANNEL_.*|PYTEST_XDIST_.*|PYTEST_DEBUG_TEMPROOT|COV_CORE_.*|"
              + RunnerPlugins.ONLY);

  private final TestCase test;
  private final CallHandler next;
  private volatile Ending ending = Ending.threw(null, "it did not run to its end", false, "");
  private volatile boolean done;
  private volatile boolean spent;

  Rerun(TestCase test, CallHandler next) {
    this.test = test;
    this.next = next;
  }

  /** Start a command as a test's process was started, but in a sandbox and with more variables. */
  static Launch launch(
      TestProcess process, List<String> command, Map<String, String> more, Lane lane) {
    Map<String, String> environment = new LinkedHashMap<>(process.environment());
    environment.keySet().removeIf(LEFT_OUT.asMatchPredicate());
    String scratch = lane.layout().caches();
    Trees.mkdirs(lane.layout().base(), scratch);
    environment.putAll(
        Map.of(
            "TMPDIR",
            lane.layout().tmp(),
            "COVERAGE_FILE",
            lane.layout().runtime() + "/coverage",
            RunnerPlugins.SCRATCH,
            scratch));
    environment.putAll(more);
    return new Launch(
        command.get(0), command, environment, process.directory(), false, lane.boundary());
  }

  static Stacks stacks(Binaries binaries, Lane lane) {
    return new Stacks(binaries, true, lane.layout().base());
  }

  static Ending timedOut() {
    return Ending.timedOut("ran past the time-out", "");
  }

  @Override
  protected CallHandler next() {
    return next;
  }

  @Override
  public void announced(int thread, String text) {
    RunnerPlugins.Said said = RunnerPlugins.read(text).orElse(null);
    if (said != null
        && (said.event() == RunnerPlugins.Event.DONE
            || said.event() == RunnerPlugins.Event.SPENT)) {
      spent = said.event() == RunnerPlugins.Event.SPENT;
      done = true;
    } else if (said != null
        && said.event() == RunnerPlugins.Event.END
        && said.id().equals(test.id())) {
      ending =
          said.outcome() == TestCase.Outcome.PASSED
              ? Ending.exited(0, 0, "")
              : Ending.threw(null, said.failure(), false, "");
    }
  }

  Ending ending() {
    return ending;
  }

  /** Say whether a plug-in that runs tests on request has ended this one. */
  boolean isDone() {
    return done;
  }

  /** Say whether its process can run no other. */
  boolean isSpent() {
    return spent;
  }
}
