package dev.swaprace.internal.engine;

import dev.swaprace.Sandbox;
import dev.swaprace.Scenario;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.junit.RaceTest;
import dev.swaprace.model.Harm;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Turn a {@code @RaceTest} method into a scenario. */
final class MethodTest {
  private MethodTest() {}

  static boolean takesSandbox(Method method) {
    return List.of(method.getParameterTypes()).equals(List.of(Sandbox.class));
  }

  static ScenarioDefinition of(Nesting nesting, Method method) {
    RaceTest test = AnnotationSupport.findAnnotation(method, RaceTest.class).orElseThrow();
    if (!takesSandbox(method)) {
      throw new UsageException(
          "The @RaceTest method "
              + method.getName()
              + " must take one parameter. Declare it as "
              + method.getName()
              + "(Sandbox box).");
    }

    Options options = options(test);
    Scenario scenario =
        Scenario.of(
            options.text(Option.NAME, nesting.name() + "#" + method.getName()),
            box -> {
              List<Object> instances = nesting.instances();
              try {
                instances.forEach(
                    instance -> Jupiter.call(instance.getClass(), instance, "BeforeEach", box));
                ReflectionSupport.invokeMethod(method, instances.get(instances.size() - 1), box);
              } catch (UsageException | CancellationException e) {
                throw e;
              } catch (Throwable e) {
                if (!Assumptions.isFailure(e)) {
                  box.whenClean(() -> Jupiter.requireFilled(instances));
                }
                throw e;
              } finally {
                Collections.reverse(instances);
                instances.forEach(
                    instance -> Jupiter.call(instance.getClass(), instance, "AfterEach", box));
              }
            });
    for (Harm harm : test.expectRed()) {
      scenario = scenario.expectRed(harm);
    }
    return ScenarioDefinition.of(scenario)
        .with(options)
        .from(Origin.of(Origin.From.JUNIT, nesting.selector(method.getName()), List.of()));
  }

  private static Options options(RaceTest test) {
    Map<String, List<String>> values = new LinkedHashMap<>();
    values.put("reach", one("reach", test.reach()).stream().map(Words::of).toList());
    values.put("fail-on", one("failOn", test.failOn()).stream().map(Words::of).toList());
    values.put("strict-root", test.strictRoot() ? List.of("true") : List.of());
    Map.of(
            "trust",
            test.trust(),
            "allow",
            test.allow(),
            "moves",
            test.moves(),
            "forbid",
            test.forbid())
        .forEach((key, list) -> values.put(key, List.of(list)));
    Map.of(
            "fixture",
            test.fixture(),
            "budget",
            test.budget(),
            "timeout",
            test.timeout(),
            "seed",
            test.seed())
        .forEach((key, text) -> values.put(key, text.isEmpty() ? List.of() : List.of(text)));
    Map.of("depth", test.depth(), "jobs", test.jobs(), "runs", test.fuzz())
        .forEach(
            (key, number) -> values.put(key, number == 0 ? List.of() : List.of(number.toString())));
    Options options = Options.of(values, Options.none().here());
    for (String pair : test.options()) {
      String[] parts = pair.split("=", 2);
      options = options.with(parts[0], parts.length == 2 ? parts[1] : "true");
    }
    return options;
  }

  private static <T> List<T> one(String attribute, T[] values) {
    if (values.length > 1) {
      throw new UsageException(
          "The attribute " + attribute + " has " + values.length + " values. Give it one.");
    }
    return List.of(values);
  }
}
