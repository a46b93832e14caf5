package dev.swaprace.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.swaprace.internal.system.reflect.Foreign;
import dev.swaprace.internal.targets.worker.JvmTests;
import java.lang.reflect.InvocationTargetException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Have each framework leave out all but the test of a replay. A build's own switch for that would
 * change how the test is run: Surefire's takes it from Failsafe, from its suite or from its
 * testng.xml.
 */
record OnlyTest(String id) {
  /** Give the one that this JVM was asked for, if any. */
  static @Nullable OnlyTest asked() {
    String id = System.getProperty(JvmTests.ONLY);
    return id == null ? null : new OnlyTest(URLDecoder.decode(id, UTF_8));
  }

  /** Take the builder of a discovery request. */
  void onPlatform(Foreign builder) throws ReflectiveOperationException {
    Foreign results =
        Foreign.type(
            "org.junit.platform.engine.FilterResult", builder.value().getClass().getClassLoader());
    builder.call(
        "filters",
        Callbacks.of(
                builder,
                "org.junit.platform.launcher.PostDiscoveryFilter",
                Map.of(
                    "apply",
                    // A template's invocations do not exist yet.
                    test ->
                        results
                            .call(
                                "includedIf",
                                (id + "/").startsWith(test.call("getUniqueId").text() + "/"))
                            .value()))
            .inArray());
  }

  /** Take a runner that is about to run. */
  void inJunit4(Foreign runner) throws ReflectiveOperationException {
    Foreign all = runner.call("getDescription");
    Foreign wanted = findIn(all);
    try {
      runner.call(
          "filter",
          Foreign.type(
                  "org.junit.runner.manipulation.Filter", all.value().getClass().getClassLoader())
              .call(
                  "matchMethodDescription",
                  wanted == null ? all.value().getClass().getField("EMPTY").get(null) : wanted));
    } catch (InvocationTargetException e) {
      // It says so when no test remains, and then runs none.
      if (wanted != null) {
        throw e;
      }
    }
  }

  private @Nullable Foreign findIn(Foreign description) throws ReflectiveOperationException {
    for (Foreign child : description.call("getChildren").items()) {
      Foreign found = findIn(child);
      if (found != null) {
        return found;
      }
    }
    return id.equals(JvmTests.JUNIT4 + FrameworkEvents.nameInJunit4(description))
        ? description
        : null;
  }

  /** The test's whole class stays, since TestNG refuses a method without those it depends on. */
  void inTestNg(Foreign testNg) throws ReflectiveOperationException {
    testNg.call(
        "addListener",
        Callbacks.of(
            testNg,
            "org.testng.IMethodInterceptor",
            Map.of(
                "intercept",
                methods -> {
                  List<Object> kept = new ArrayList<>();
                  for (Foreign each : methods.items()) {
                    String type =
                        each.call("getMethod").call("getTestClass").call("getName").text();
                    if (id.startsWith(JvmTests.TESTNG + type + "#")) {
                      kept.add(each.value());
                    }
                  }
                  return kept;
                })));
  }
}
