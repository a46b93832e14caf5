package dev.swaprace.internal.agent;

import dev.swaprace.internal.intercept.jvm.Announcer;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Have test frameworks tell the bridge how they are set up, and when a test starts and ends. */
final class FrameworkHooks extends Announcer {
  private static final String BUILDER =
      "org/junit/platform/launcher/core/LauncherDiscoveryRequestBuilder";
  private static final String REQUEST = "org/junit/platform/engine/ExecutionRequest";
  private static final String ADAPTER = "org/junit/platform/launcher/core/ExecutionListenerAdapter";
  private static final String NOTIFIER = "org/junit/runner/notification/RunNotifier";
  private static final String TESTNG = "org/testng/TestNG";

  /** See {@link Entry}. */
  enum Hook {
    PLATFORM_PARAMETER(BUILDER, "configurationParameter", 1),
    PLATFORM_DISCOVERS(BUILDER, "build", 0),
    PLATFORM_EXECUTES(REQUEST, "getEngineExecutionListener", 0),
    PLATFORM_STARTED(ADAPTER, "executionStarted", 1),
    PLATFORM_FINISHED(ADAPTER, "executionFinished", 2),
    JUNIT3_RUNS("org/junit/internal/runners/JUnit38ClassRunner", "run", 0),
    JUNIT4_RUNS("org/junit/runners/ParentRunner", "run", 0),
    JUNIT4_STARTED(NOTIFIER, "fireTestStarted", 1),
    JUNIT4_FAILED(NOTIFIER, "fireTestFailure", 1),
    JUNIT4_SKIPPED(NOTIFIER, "fireTestAssumptionFailed", 1),
    JUNIT4_FINISHED(NOTIFIER, "fireTestFinished", 1),
    TESTNG_RUNS(TESTNG, "run", 0),
    // Maven asks this only once something has failed.
    SUREFIRE_FAILED("org/apache/maven/plugin/surefire/SurefirePlugin", "isTestFailureIgnore", 0),
    SUREFIRE_MOJO_FAILED("org/apache/maven/plugin/surefire/SurefireMojo", "isTestFailureIgnore", 0),
    FAILSAFE_FAILED("org/apache/maven/plugin/failsafe/VerifyMojo", "isTestFailureIgnore", 0);

    private final String type;
    private final String method;
    private final int arguments;

    Hook(String type, String method, int arguments) {
      this.type = type;
      this.method = method;
      this.arguments = arguments;
    }
  }

  /** A JVM may load the others only to look for tests. */
  private static final Set<String> RUN_TESTS = Set.of(ADAPTER, NOTIFIER, TESTNG);

  private volatile boolean seen;

  FrameworkHooks(Consumer<Throwable> failure) {
    super(
        Stream.of(Hook.values())
            .map(hook -> new Entry(hook.type, hook.method, hook.arguments, hook.name()))
            .toList(),
        failure);
  }

  /** Say whether this JVM has loaded a test framework. */
  boolean seen() {
    return seen;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] bytes) {
    if (name != null && RUN_TESTS.contains(name)) {
      seen = true;
    }
    return super.transform(loader, name, redefined, domain, bytes);
  }
}
