package dev.swaprace.internal.agent;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.agent.FrameworkHooks.Hook;
import dev.swaprace.internal.system.reflect.Foreign;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.worker.JvmTests;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turn what each test framework announces into the start and the end of a test. */
final class FrameworkEvents {
  /** Follow the tests of any framework. */
  interface Tests {
    /** Take the class loader of its framework too, and the parameters that it was given. */
    void started(
        String id, String name, @Nullable ClassLoader loader, Map<String, String> parameters);

    void ended(String id, TestCase.Outcome outcome);

    /** Say whether a test is running on this thread. */
    boolean isInTest();

    /** Learn that Maven counts its tests as failed, whatever its exit code. */
    void buildFailed();

    void fail(Throwable error);
  }

  private static final Pattern INVOCATION = Pattern.compile(":#(\\d+)]");

  private final Tests tests;
  private final AtomicInteger engines = new AtomicInteger();
  private final PlatformParameters parameters = new PlatformParameters();
  private final @Nullable OnlyTest only = OnlyTest.asked();

  /** How each test of JUnit 4 that is running has fared so far. */
  private final Map<String, TestCase.Outcome> outcomes = new ConcurrentHashMap<>();

  private volatile boolean hasPlatform;

  FrameworkEvents(Tests tests) {
    this.tests = tests;
  }

  void take(String name, List<Foreign> values) throws ReflectiveOperationException {
    // Otherwise an engine of the Platform runs this framework and announces its tests, or a test
    // runs tests of its own.
    boolean outermost = engines.get() == 0 && !tests.isInTest();
    Hook hook = Hook.valueOf(name);
    switch (hook) {
      case PLATFORM_PARAMETER -> parameters.given(values.get(1).text());
      case PLATFORM_DISCOVERS -> {
        hasPlatform = true;
        if (outermost && only != null) {
          only.onPlatform(values.get(0));
        }
      }
      case PLATFORM_EXECUTES -> {
        if (outermost) {
          parameters.read(values.get(0));
        }
      }
      case PLATFORM_STARTED -> onPlatform(values.get(1), null);
      case PLATFORM_FINISHED -> onPlatform(values.get(1), values.get(2));
      case JUNIT3_RUNS, JUNIT4_RUNS -> {
        if (outermost && only != null) {
          only.inJunit4(values.get(0));
        }
      }
      case JUNIT4_STARTED, JUNIT4_FAILED, JUNIT4_SKIPPED, JUNIT4_FINISHED -> {
        if (engines.get() == 0) {
          inJunit4(hook, values.get(1));
        }
      }
      // Told to ignore failing tests, an old Surefire also ignores a JVM that dies or never starts.
      case SUREFIRE_FAILED, SUREFIRE_MOJO_FAILED, FAILSAFE_FAILED -> tests.buildFailed();
      case TESTNG_RUNS -> {
        if (outermost) {
          listenToTestNg(values.get(0));
          // The Platform's engine for TestNG finds its tests by a dry run.
          if (only != null && !hasPlatform) {
            only.inTestNg(values.get(0));
          }
        }
      }
    }
  }

  private void onPlatform(Foreign test, @Nullable Foreign result)
      throws ReflectiveOperationException {
    String id = test.call("getUniqueId").text();
    if (test.call("isRoot").value().equals(true)) {
      engines.addAndGet(result == null ? 1 : -1);
    }
    boolean followed =
        test.call("isTest").value().equals(true) && !id.startsWith("[engine:swaprace]");
    if (result == null) {
      if (followed) {
        tests.started(id, nameOf(test, id), loaderOf(test), parameters.current());
      }
      return;
    }
    TestCase.Outcome outcome =
        switch (result.call("getStatus").text()) {
          case "SUCCESSFUL" -> TestCase.Outcome.PASSED;
          case "ABORTED" -> TestCase.Outcome.SKIPPED;
          default -> TestCase.Outcome.FAILED;
        };
    if (followed) {
      tests.ended(id, outcome);
    } else if (outcome == TestCase.Outcome.FAILED) {
      failed(id, nameOf(test, id), test, parameters.current());
    }
  }

  /**
   * Record a failure that is no single test's, such as that of a class's set-up, so that the report
   * can name it.
   */
  private void failed(String id, String name, Foreign subject, Map<String, String> given) {
    tests.started(id, name, loaderOf(subject), given);
    tests.ended(id, TestCase.Outcome.FAILED);
  }

  private static @Nullable ClassLoader loaderOf(Foreign subject) {
    return subject.value().getClass().getClassLoader();
  }

  private static String nameOf(Foreign test, String id) throws ReflectiveOperationException {
    Object source = ((Optional<?>) test.call("getSource").value()).orElse(null);
    if (source == null || !source.getClass().getSimpleName().equals("MethodSource")) {
      return test.call("getDisplayName").text();
    }
    return new Foreign(source).call("getClassName").text()
        + "#"
        + new Foreign(source).call("getMethodName").text()
        + INVOCATION
            .matcher(id)
            .results()
            .map(number -> "[" + number.group(1) + "]")
            .collect(joining());
  }

  private void inJunit4(Hook hook, Foreign subject) throws ReflectiveOperationException {
    boolean failure = hook == Hook.JUNIT4_FAILED || hook == Hook.JUNIT4_SKIPPED;
    Foreign test = failure ? subject.call("getDescription") : subject;
    String name = nameInJunit4(test);
    String id = JvmTests.JUNIT4 + name;
    if (hook == Hook.JUNIT4_STARTED) {
      outcomes.put(id, TestCase.Outcome.PASSED);
      tests.started(id, name, loaderOf(test), Map.of());
    } else if (hook == Hook.JUNIT4_FINISHED) {
      tests.ended(id, Objects.requireNonNullElse(outcomes.remove(id), TestCase.Outcome.PASSED));
    } else if (hook == Hook.JUNIT4_SKIPPED) {
      outcomes.replace(id, TestCase.Outcome.SKIPPED);
    } else if (outcomes.replace(id, TestCase.Outcome.FAILED) == null) {
      failed(id, test.call("getDisplayName").text(), test, Map.of());
    }
  }

  static String nameInJunit4(Foreign description) throws ReflectiveOperationException {
    return description.call("getClassName").text() + "#" + description.call("getMethodName").text();
  }

  private void listenToTestNg(Foreign testNg) throws ReflectiveOperationException {
    Map<String, TestCase.Outcome> earlier = new ConcurrentHashMap<>();
    BiConsumer<TestNgRun, TestCase.Outcome> end =
        (run, outcome) -> {
          tests.ended(run.id(), outcome);
          // The rows of a data provider share an id, under which one that passes hides the others.
          TestCase.Outcome other =
              outcome == TestCase.Outcome.SKIPPED ? null : earlier.put(run.id(), outcome);
          if (other != null && other != outcome) {
            failed(run.id() + "[failed]", run.name(), testNg, run.parameters());
          }
        };
    testNg.call(
        "addListener",
        Callbacks.of(
            testNg,
            "org.testng.ITestListener",
            Map.of(
                "onTestStart",
                told(
                    run -> tests.started(run.id(), run.name(), loaderOf(testNg), run.parameters())),
                "onTestSuccess",
                told(run -> end.accept(run, TestCase.Outcome.PASSED)),
                "onTestSkipped",
                told(run -> end.accept(run, TestCase.Outcome.SKIPPED)),
                "onTestFailedButWithinSuccessPercentage",
                told(run -> tests.ended(run.id(), TestCase.Outcome.FAILED)),
                "onTestFailure",
                told(run -> end.accept(run, TestCase.Outcome.FAILED)))));
    testNg.call(
        "addListener",
        Callbacks.of(
            testNg,
            "org.testng.IConfigurationListener",
            Map.of(
                "onConfigurationFailure",
                told(run -> failed(run.id(), run.name(), testNg, run.parameters())))));
  }

  /** Hold one run of a method, with what testng.xml gives its suite, test, class and itself. */
  private record TestNgRun(String name, Map<String, String> parameters) {
    static TestNgRun of(Foreign result) throws ReflectiveOperationException {
      Foreign type = result.call("getTestClass");
      Foreign method = result.call("getMethod");
      Map<String, String> parameters = new TreeMap<>();
      ((Map<?, ?>) method.call("findMethodParameters", type.call("getXmlTest")).value())
          .forEach((key, value) -> parameters.put(String.valueOf(key), String.valueOf(value)));
      return new TestNgRun(
          type.call("getName").text() + "#" + method.call("getMethodName").text(), parameters);
    }

    String id() {
      return JvmTests.TESTNG + name;
    }
  }

  private Callbacks.Answer told(Consumer<TestNgRun> listener) {
    return result -> {
      try {
        listener.accept(TestNgRun.of(result));
      } catch (ReflectiveOperationException | RuntimeException e) {
        tests.fail(e);
      }
      return null;
    };
  }
}
