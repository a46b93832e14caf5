package dev.swaprace.internal.targets.runner;

import dev.swaprace.internal.intercept.process.Activity;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.run.sandbox.Trees;
import dev.swaprace.internal.system.linux.Fs;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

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
  private final Lane lane;
  private volatile Ending ending = Ending.threw(null, "it did not run to its end", false, "");
  private volatile RunnerPlugins.@Nullable Event last;
  private volatile int fork;
  private volatile boolean started;
  private volatile boolean leavesThreads;

  Rerun(TestCase test, CallHandler next, Lane lane) {
    this.lane = lane;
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
    environment.putAll(process.adapter().forRerun(process.environment()));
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
    RunnerPlugins.read(text).ifPresent(said -> hear(thread, said));
  }

  private void hear(int thread, RunnerPlugins.Said said) {
    switch (said.event()) {
      case STARTED -> {
        lane.boundary().markInputs();
        started = true;
      }
      case TURNS -> {
        lane.boundary().keepInputs();
        started = true;
      }
      case THREADS -> leavesThreads = true;
      case FORK -> fork = thread;
      case DONE, SPENT -> last = said.event();
      case END -> {
        if (said.id().equals(test.id())) {
          ending =
              said.outcome() == TestCase.Outcome.PASSED
                  ? Ending.exited(0, 0, "")
                  : Ending.threw(null, said.failure(), false, "");
        }
      }
      default -> {}
    }
  }

  /** Where the run has a process of its own, only that one is ended. */
  @Override
  public boolean exhausted() {
    boolean exhausted = super.exhausted();
    if (exhausted) {
      endFork();
    }
    return exhausted && !hasFork();
  }

  /** Say whether the runner has started in this run, and can turn to other files. */
  boolean hasStarted() {
    return started;
  }

  /** Say whether the runner has told of threads that its forks lack. */
  boolean leavesThreads() {
    return leavesThreads;
  }

  /** Say whether each thread of the run's own process waits with no time-out, and for no child. */
  boolean rests() {
    return hasFork()
        && Fs.names("/proc/" + fork + "/task").stream()
            .map(Integer::valueOf)
            .allMatch(
                thread ->
                    Activity.of(thread, Duration.ofDays(1), Set.of()) == Activity.RESTING
                        && Fs.childrenOf(thread).isEmpty());
  }

  boolean hasFork() {
    return fork != 0;
  }

  /** Kill the run's own process, if it has one, and those that it has started. */
  void endFork() {
    if (hasFork() && !isDone()) {
      lane.workspace().sessions().killSince(fork);
    }
  }

  Ending ending() {
    return ending;
  }

  /** Say whether a plug-in that runs tests on request has ended this one. */
  boolean isDone() {
    return last != null;
  }

  /** Say whether its process can run no other. */
  boolean isSpent() {
    return last == RunnerPlugins.Event.SPENT;
  }
}
