package dev.swaprace.internal.agent;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.system.reflect.Foreign;
import dev.swaprace.internal.targets.suite.TestCase;
import dev.swaprace.internal.targets.worker.JvmTests;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turn what each test framework announces into the start and the end of a test. */
final class FrameworkEvents {
  /** Follow the tests of any framework. */
  interface Tests {
    /** Take the class loader of its framework too. */
    void started(String id, String name, @Nullable ClassLoader loader);

    void ended(String id, TestCase.Outcome outcome);

    /** Say whether a test is running on this thread. */
    boolean isInTest();

    void fail(Throwable error);
  }

  private static final Pattern INVOCATION = Pattern.compile(":#(\\d+)]");

  private final Tests tests;
  private final AtomicInteger engines = new AtomicInteger();
  private final Map<String, TestCase.Outcome> outcomes = new ConcurrentHashMap<>();

  FrameworkEvents(Tests tests) {
    this.tests = tests;
  }

  void take(String method, List<Foreign> values) throws ReflectiveOperationException {
    if (method.startsWith("execution")) {
      onPlatform(values.get(1), values.size() > 2 ? values.get(2) : null);
    } else if (engines.get() == 0) {
      // Otherwise an engine of the Platform runs this framework, and has announced the test too.
      if (method.equals("run")) {
        listenToTestNg(values.get(0));
      } else {
        inJunit4(method, values.get(1));
      }
    }
  }

  private void onPlatform(Foreign test, @Nullable Foreign result)
      throws ReflectiveOperationException {
    String id = test.call("getUniqueId").text();
    if (test.call("isRoot").value().equals(true)) {
      engines.addAndGet(result == null ? 1 : -1);
    } else if (test.call("isTest").value().equals(true) && !id.startsWith("[engine:swaprace]")) {
      if (result == null) {
        tests.started(id, nameOf(test, id), test.value().getClass().getClassLoader());
      } else {
        tests.ended(
            id,
            switch (result.call("getStatus").text()) {
              case "SUCCESSFUL" -> TestCase.Outcome.PASSED;
              case "ABORTED" -> TestCase.Outcome.SKIPPED;
              default -> TestCase.Outcome.FAILED;
            });
      }
    }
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

  private void inJunit4(String method, Foreign subject) throws ReflectiveOperationException {
    boolean failure = method.endsWith("Failure") || method.endsWith("Failed");
    Foreign test = failure ? subject.call("getDescription") : subject;
    String name = test.call("getClassName").text() + "#" + test.call("getMethodName").text();
    if (failure) {
      outcomes.put(
          name, method.endsWith("Failure") ? TestCase.Outcome.FAILED : TestCase.Outcome.SKIPPED);
    } else if (method.endsWith("Started")) {
      tests.started(JvmTests.JUNIT4 + name, name, test.value().getClass().getClassLoader());
    } else {
      tests.ended(
          JvmTests.JUNIT4 + name,
          Objects.requireNonNullElse(outcomes.remove(name), TestCase.Outcome.PASSED));
    }
  }

  private void listenToTestNg(Foreign testNg) throws ReflectiveOperationException {
    if (tests.isInTest()) {
      return;
    }
    ClassLoader loader = testNg.value().getClass().getClassLoader();
    testNg.call(
        "addListener",
        Proxy.newProxyInstance(
            loader,
            new Class<?>[] {Class.forName("org.testng.ITestListener", false, loader)},
            (proxy, method, arguments) ->
                switch (method.getName()) {
                  case "equals" ->
                      System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
                  case "hashCode" -> System.identityHashCode(proxy);
                  case "toString" -> "swaprace";
                  case "isEnabled" -> true;
                  default -> {
                    if (method.getName().startsWith("onTest")) {
                      inTestNg(method.getName(), new Foreign(arguments[0]), loader);
                    }
                    yield null;
                  }
                }));
  }

  private void inTestNg(String event, Foreign result, @Nullable ClassLoader loader) {
    try {
      String name =
          result.call("getTestClass").call("getName").text()
              + "#"
              + result.call("getMethod").call("getMethodName").text();
      switch (event) {
        case "onTestStart" -> tests.started(JvmTests.TESTNG + name, name, loader);
        case "onTestSuccess" -> tests.ended(JvmTests.TESTNG + name, TestCase.Outcome.PASSED);
        case "onTestSkipped" -> tests.ended(JvmTests.TESTNG + name, TestCase.Outcome.SKIPPED);
        default -> tests.ended(JvmTests.TESTNG + name, TestCase.Outcome.FAILED);
      }
    } catch (ReflectiveOperationException | RuntimeException e) {
      tests.fail(e);
    }
  }
}
