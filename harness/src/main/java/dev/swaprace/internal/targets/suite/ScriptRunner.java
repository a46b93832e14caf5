package dev.swaprace.internal.targets.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.process.Input;
import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.intercept.process.ProcessInterceptor;
import dev.swaprace.internal.intercept.process.Resident;
import dev.swaprace.internal.intercept.stack.Binaries;
import dev.swaprace.internal.intercept.stack.Stacks;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.model.call.Forwarding;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.system.json.Json;
import dev.swaprace.internal.system.text.Bytes;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Run a test of Node in a new process, and one of pytest in a fork of a process that has collected
 * its file.
 */
final class ScriptRunner implements TestRunner {
  private final Binaries binaries = new Binaries();
  private @Nullable Resident pytest;

  @Override
  public Ending run(TestCase test, Lane lane, CallHandler handler, Duration timeout) {
    AtomicReference<Ending> outcome =
        new AtomicReference<>(Ending.threw(null, "it did not run to its end", false, ""));
    CallHandler listening =
        new Forwarding() {
          @Override
          protected CallHandler next() {
            return handler;
          }

          @Override
          public void announced(int thread, String text) {
            RunnerPlugins.read(text)
                .filter(
                    said -> said.event() == RunnerPlugins.Event.END && said.id().equals(test.id()))
                .ifPresent(
                    said ->
                        outcome.set(
                            said.outcome() == TestCase.Outcome.PASSED
                                ? Ending.exited(0, 0, "")
                                : Ending.threw(null, said.failure(), false, "")));
          }
        };
    boolean inTime =
        test.process().runner() == TestProcess.Runner.NODE
            ? inNode(test, lane, listening, lane.atMost(timeout))
            : inPytest(test, lane, listening, lane.atMost(timeout));
    return inTime ? requireNonNull(outcome.get()) : Ending.timedOut("ran past the time-out", "");
  }

  private boolean inNode(TestCase test, Lane lane, CallHandler handler, Duration timeout) {
    try (Input none = Input.none()) {
      return !ProcessInterceptor.run(
              launch(test, lane, RunnerPlugins.ONLY, test.id()),
              none,
              handler,
              stacks(lane),
              timeout,
              lane.workspace().sessions())
          .timedOut();
    }
  }

  private boolean inPytest(TestCase test, Lane lane, CallHandler handler, Duration timeout) {
    if (isFresh()) {
      close();
      pytest =
          new Resident(
              launch(test, lane, RunnerPlugins.SERVE, test.file()),
              true,
              ProcessInterceptor.IGNORE,
              stacks(lane),
              lane.workspace().sessions());
    }
    Resident server = requireNonNull(pytest);
    long deadline = System.nanoTime() + timeout.toNanos();
    server.turnTo(handler);
    boolean done = !server.send(Json.write(test.id()).getBytes(UTF_8), deadline);
    while (!done && server.isAlive() && deadline - System.nanoTime() > 0) {
      server.listen(Duration.ofMillis(20));
      // The plug-in answers with a NUL. Anything else is pytest's own output.
      done = Bytes.decode(server.received()).contains("\0");
    }
    boolean inTime = done || !server.isAlive();
    if (done) {
      server.turnTo(ProcessInterceptor.IGNORE);
    } else {
      close();
    }
    return inTime;
  }

  private Stacks stacks(Lane lane) {
    return new Stacks(binaries, true, lane.layout().base());
  }

  private static Launch launch(TestCase test, Lane lane, String variable, String value) {
    TestProcess process = test.process();
    Map<String, String> environment = new LinkedHashMap<>(process.environment());
    environment
        .keySet()
        .removeIf(
            name ->
                name.matches(
                    "NODE_TEST_.*|NODE_V8_COVERAGE|PYTEST_XDIST_.*|PYTEST_DEBUG_TEMPROOT|COV_CORE_.*"));
    environment.putAll(
        Map.of(
            "TMPDIR",
            lane.layout().tmp(),
            "COVERAGE_FILE",
            lane.layout().runtime() + "/coverage",
            variable,
            value));
    return new Launch(
        process.command().get(0),
        process.command(),
        environment,
        process.directory(),
        false,
        lane.boundary());
  }

  @Override
  public boolean isFresh() {
    return pytest == null || !pytest.isAlive();
  }

  @Override
  public void close() {
    if (pytest != null) {
      pytest.close();
      pytest = null;
    }
    binaries.close();
  }
}
