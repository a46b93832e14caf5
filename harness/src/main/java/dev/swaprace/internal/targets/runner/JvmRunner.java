package dev.swaprace.internal.targets.runner;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.intercept.process.Launch;
import dev.swaprace.internal.model.call.CallHandler;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.sandbox.Lane;
import dev.swaprace.internal.targets.worker.JvmTests;
import dev.swaprace.internal.targets.worker.Wire;
import dev.swaprace.internal.targets.worker.Worker;
import dev.swaprace.internal.targets.worker.WorkerTarget;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Run tests in a worker JVM that is set up like the build's own. */
final class JvmRunner implements TestRunner {
  private static final String TMP = "java.io.tmpdir";

  private final boolean inBuildsTmp;
  private @Nullable Worker worker;

  JvmRunner(boolean inBuildsTmp) {
    this.inBuildsTmp = inBuildsTmp;
  }

  @Override
  public Ending run(TestCase test, Lane lane, CallHandler handler, Duration timeout) {
    if (isFresh()) {
      close();
      TestProcess process = test.process();
      List<String> flags = new ArrayList<>(process.command().subList(1, process.command().size()));
      Map<String, String> properties = new TreeMap<>(process.properties());
      String builds = properties.remove(TMP);
      flags.addAll(
          List.of(
              "-D" + TMP + "=" + (inBuildsTmp && builds != null ? builds : lane.layout().tmp()),
              "-D" + JvmTests.RERUN + "=true"));
      List<String> command =
          WorkerTarget.command(
              process.command().get(0),
              flags,
              String.join(":", process.classPath()),
              lane.workspace());
      Map<String, String> environment = new LinkedHashMap<>(process.environment());
      environment.put("TMPDIR", lane.layout().tmp());
      worker =
          new Worker(
              new Launch(
                  command.get(0),
                  command,
                  environment,
                  process.directory(),
                  false,
                  lane.boundary()),
              Wire.TESTS,
              JvmTests.arguments(properties, process.parameters()),
              new byte[0],
              process,
              lane.workspace().sessions());
    }
    Ending end = requireNonNull(worker).run(test.id(), handler, lane, timeout, 0);
    return end.succeeded() && isFresh()
        ? Ending.threw(null, "it ended its JVM", false, end.output())
        : end;
  }

  @Override
  public boolean isFresh() {
    return worker == null || worker.process() == 0;
  }

  @Override
  public void close() {
    if (worker != null) {
      worker.close();
      worker = null;
    }
  }
}
