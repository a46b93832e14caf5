package dev.swaprace.internal.targets.runner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Resident;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.Host;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.json.Json;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Keep a runner alive whose plug-in runs the tests of one file on request. */
final class ServingRunner implements TestRunner {
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(3);

  private static final Duration TO_DIE = Duration.ofSeconds(1);
  private static final Duration STUCK = Duration.ofSeconds(1);
  private static final Pattern ERROR = Pattern.compile("^\\w*Error\\b");

  private final Binaries binaries;
  private final boolean loadsAllFiles;
  private @Nullable Resident resident;
  private final Set<String> passed = new HashSet<>();
  private boolean leavesThreads;
  private boolean canTurn;
  private boolean isTurning;
  private boolean forks;
  private boolean toExit;

  ServingRunner(Binaries binaries, boolean loadsAllFiles) {
    this.binaries = binaries;
    this.loadsAllFiles = loadsAllFiles;
  }

  @Override
  public Ending run(TestCase test, Lane lane, CallHandler handler, Duration timeout) {
    if (isFresh()) {
      close();
      leavesThreads = false;
      resident =
          new Resident(
              Rerun.launch(test.process(), test.process().command(), orders(test), lane),
              true,
              ProcessInterceptor.IGNORE,
              Rerun.stacks(binaries, lane),
              lane.workspace().sessions());
    }
    Resident server = requireNonNull(resident);
    long deadline = System.nanoTime() + lane.atMost(timeout).toNanos();
    Rerun rerun = new Rerun(test, handler, lane);
    String id = Json.write(test.id()).strip();
    String request = isTurning ? "[" + Json.write(test.file()).strip() + ", " + id + "]" : id;
    isTurning = false;
    server.turnTo(rerun);
    if (server.send((request + "\n").getBytes(UTF_8), deadline)) {
      await(server, rerun, deadline, !passed.contains(test.id()));
    }
    forks = rerun.hasFork();
    canTurn |= rerun.hasStarted();
    leavesThreads |= rerun.leavesThreads();
    if (rerun.ending().succeeded()) {
      passed.add(test.id());
    }
    boolean inTime = rerun.isDone() || !server.isAlive();
    if (!inTime && forks) {
      rerun.endFork();
      await(server, rerun, System.nanoTime() + TO_DIE.toNanos(), false);
    }
    if (rerun.isDone()) {
      server.turnTo(ProcessInterceptor.IGNORE);
      if (rerun.isSpent()) {
        close();
      }
      return inTime ? rerun.ending() : Rerun.timedOut();
    }
    Optional<String> complaint = server.output().lines().filter(ERROR.asPredicate()).findFirst();
    close();
    return inTime
        ? complaint
            .map(line -> Ending.threw(null, "its runner ended: " + line, false, ""))
            .orElse(rerun.ending())
        : Rerun.timedOut();
  }

  private Map<String, String> orders(TestCase test) {
    Map<String, String> orders = new HashMap<>(Map.of(RunnerPlugins.SERVE, test.file()));
    if (toExit) {
      orders.put(RunnerPlugins.TO_EXIT, "1");
    }
    if (loadsAllFiles) {
      orders.put(RunnerPlugins.ALL_FILES, "1");
    }
    return orders;
  }

  /** Take whether the test may be one that waits for a thread which its fork lacks. */
  private void await(Resident server, Rerun rerun, long deadline, boolean mayNeedThreads) {
    long lastAtWork = System.nanoTime();
    while (!rerun.isDone() && server.isAlive() && deadline - System.nanoTime() > 0) {
      if (!(mayNeedThreads && (leavesThreads || rerun.leavesThreads()) && rerun.rests())) {
        lastAtWork = System.nanoTime();
      } else if (System.nanoTime() - lastAtWork > STUCK.toNanos()) {
        return;
      }
      // The plug-in prints a line when it is done, which ends this wait. A worker cannot.
      server.listen(BETWEEN_LOOKS);
      byte[] unusedOutput = server.received();
    }
  }

  @Override
  public void runToExit(boolean wanted) {
    if (wanted != toExit) {
      close();
    }
    toExit = wanted;
  }

  @Override
  public boolean turnToAnotherFile() {
    isTurning = canTurn && !loadsAllFiles && !isFresh();
    return isTurning;
  }

  @Override
  public boolean leavesThreadsBehind() {
    return forks && leavesThreads;
  }

  @Override
  public Host host() {
    return forks ? Host.FORKING_RUNNER : Host.RUNNER;
  }

  @Override
  public boolean isFresh() {
    return resident == null || !resident.isAlive();
  }

  @Override
  public void close() {
    if (resident != null) {
      resident.close();
      resident = null;
      canTurn = false;
      isTurning = false;
    }
  }
}
