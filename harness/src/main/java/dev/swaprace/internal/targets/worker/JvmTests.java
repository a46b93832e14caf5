package dev.swaprace.internal.targets.worker;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.intercept.jvm.HandOvers;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.reflect.Foreign;
import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Text;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Run one existing test at a time, through the framework on the worker's class path. */
public final class JvmTests implements Work {
  /**
   * The start of a JUnit 4 test's id, before its class, a # and its method. Any other id is the
   * JUnit Platform's.
   */
  public static final String JUNIT4 = "junit4:";

  /** The same for TestNG. */
  public static final String TESTNG = "testng:";

  /** A system property with the URL-encoded id of the only test that a build is to run. */
  public static final String ONLY = "swaprace.only";

  /** A system property that is set where Swaprace itself runs the tests. */
  public static final String RERUN = "swaprace.rerun";

  private static final String PROPERTY = "property";
  private static final String PARAMETER = "parameter";
  private static final String NOT_RUN = "it was skipped, or could not be selected";
  private static final int MAX_CAUSES = 8;

  private final HandOvers stack = new HandOvers();

  private final Map<String, String> parameters = new HashMap<>();
  private @Nullable Foreign launcher;

  /**
   * Set the system properties in which the build's JVM differed from this one. Those that it got by
   * a flag are here already. A build sets the others once the JVM runs, and as flags some would
   * mean more than they did there.
   */
  JvmTests(List<String> arguments) {

    for (int at = 0; at < arguments.size(); at += 3) {
      String name = arguments.get(at + 1);
      String value = arguments.get(at + 2);
      if (arguments.get(at).equals(PARAMETER)) {
        parameters.put(name, value);
      } else {
        System.setProperty(name, value);
      }
    }
  }

  /** Give what a worker must be told, with the parameters of the test framework. */
  public static List<String> arguments(
      Map<String, String> properties, Map<String, String> parameters) {
    List<String> arguments = new ArrayList<>();
    properties.forEach((name, value) -> arguments.addAll(List.of(PROPERTY, name, value)));
    parameters.forEach((name, value) -> arguments.addAll(List.of(PARAMETER, name, value)));
    return arguments;
  }

  @Override
  public boolean isProgram() {
    return false;
  }

  @Override
  public @Nullable List<Frame> frames(Request request) {
    return readsJdk(request) ? null : stack.frames();
  }

  @Override
  public void entered(String hook) {
    stack.take(hook);
  }

  /** Say whether a call only reads the JDK that runs it, which may be installed anywhere. */
  public static boolean readsJdk(Request request) {
    return !request.destructive()
        && Paths.within(request.paths().get(0).path(), System.getProperty("java.home"));
  }

  @Override
  public String run(String test) {
    NativeCode.load();
    stack.testStarts();
    try {
      if (!test.startsWith(JUNIT4) && !test.startsWith(TESTNG)) {
        return onPlatform(test);
      }
      String type = test.substring(test.indexOf(':') + 1, test.indexOf('#'));
      String method = test.substring(test.indexOf('#') + 1);
      return test.startsWith(JUNIT4) ? inJunit4(type, method) : inTestNg(type, method);
    } catch (InvocationTargetException e) {
      return describe(e.getCause());
    } catch (ReflectiveOperationException | RuntimeException | LinkageError e) {
      return describe(e);
    }
  }

  private static Foreign type(String name) throws ClassNotFoundException {
    return Foreign.type(name, ClassLoader.getSystemClassLoader());
  }

  private String onPlatform(String id) throws ReflectiveOperationException {
    if (launcher == null) {
      // The project's listeners would write their reports for every run.
      launcher =
          type("org.junit.platform.launcher.core.LauncherFactory")
              .call(
                  "create",
                  type("org.junit.platform.launcher.core.LauncherConfig")
                      .call("builder")
                      .call("enableTestExecutionListenerAutoRegistration", false)
                      .call("build"));
    }
    Foreign request =
        type("org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder")
            .call("request")
            .call(
                "selectors",
                List.of(
                    type("org.junit.platform.engine.discovery.DiscoverySelectors")
                        .call("selectUniqueId", id)
                        .value()))
            .call("configurationParameters", parameters)
            .call("configurationParameter", "junit.jupiter.execution.parallel.enabled", "false")
            .call("build");
    Foreign listener =
        type("org.junit.platform.launcher.listeners.SummaryGeneratingListener").create();
    launcher.call("execute", request, listener.inArray());
    Foreign summary = listener.call("getSummary");
    return outcome(
        summary.call("getFailures").items(),
        "getException",
        !summary.call("getTestsSucceededCount").text().equals("0"));
  }

  private static String inJunit4(String name, String method) throws ReflectiveOperationException {
    Foreign result =
        type("org.junit.runner.JUnitCore")
            .create()
            .call(
                "run",
                type("org.junit.runner.Request")
                    .call(
                        "method",
                        Class.forName(name, false, ClassLoader.getSystemClassLoader()),
                        method));
    return outcome(
        result.call("getFailures").items(),
        "getException",
        !result.call("getRunCount").text().equals("0"));
  }

  private String inTestNg(String name, String method) throws ReflectiveOperationException {
    Foreign suite = type("org.testng.xml.XmlSuite").create();
    suite.call("setParameters", new HashMap<>(parameters));
    Foreign tested = type("org.testng.xml.XmlClass").create(name);
    tested.call(
        "setIncludedMethods",
        new ArrayList<>(List.of(type("org.testng.xml.XmlInclude").create(method).value())));
    type("org.testng.xml.XmlTest")
        .create(suite)
        .call("setXmlClasses", new ArrayList<>(List.of(tested.value())));
    Foreign listener = type("org.testng.TestListenerAdapter").create();
    Foreign testNg = type("org.testng.TestNG").create(false);
    testNg.call("setXmlSuites", new ArrayList<>(List.of(suite.value())));
    testNg.call("addListener", listener);
    testNg.call("run");
    return outcome(
        Stream.concat(
                listener.call("getFailedTests").items().stream(),
                listener.call("getConfigurationFailures").items().stream())
            .toList(),
        "getThrowable",
        !listener.call("getPassedTests").items().isEmpty());
  }

  private static String outcome(List<Foreign> failures, String getter, boolean ran)
      throws ReflectiveOperationException {
    return failures.isEmpty()
        ? (ran ? "" : NOT_RUN)
        : describe(failures.get(0).call(getter).value());
  }

  /** Give a failure's summary, and on a second line the places that it came through. */
  private static String describe(@Nullable Object failure) {
    if (!(failure instanceof Throwable thrown)) {
      return "it failed";
    }
    return Text.summary(thrown)
        + "\n"
        + Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
            .limit(MAX_CAUSES)
            .flatMap(each -> Stream.of(each.getStackTrace()))
            .map(frame -> Frame.of(frame).label())
            .collect(joining(" "));
  }
}
