package dev.swaprace.internal.engine;

import static java.util.stream.Collectors.toSet;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.engine.TestTag;

/**
 * Give a condition what it asks of Jupiter's context. This is a proxy because that interface gains
 * methods with each release of JUnit.
 */
record ConditionContext(RaceDescriptor race, Settings settings) implements InvocationHandler {
  /** Name a part of the context that only Jupiter's own engine has. */
  static final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unavailable(Method method) {
      super(method.getName() + "()");
    }
  }

  static ExtensionContext of(RaceDescriptor race, Settings settings) {
    return (ExtensionContext)
        Proxy.newProxyInstance(
            ExtensionContext.class.getClassLoader(),
            new Class<?>[] {ExtensionContext.class},
            new ConditionContext(race, settings));
  }

  @Override
  public Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Optional<Method> test =
        race.element instanceof Method declared ? Optional.of(declared) : Optional.empty();
    List<Class<?>> classes = race.nesting.classes();
    if (method.isDefault()) {
      return InvocationHandler.invokeDefault(proxy, method, arguments);
    }
    if (method.getName().equals("getConfigurationParameter")
        && arguments != null
        && arguments.length == 1) {
      return settings.parameters().apply((String) arguments[0]);
    }
    return switch (method.getName()) {
      case "getElement" -> Optional.of(race.element);
      case "getTestClass" -> Optional.of(race.nesting.type());
      case "getEnclosingTestClasses" -> classes.subList(0, classes.size() - 1);
      case "getTestMethod" -> test;
      case "getTestInstance" ->
          test.map(present -> race.nesting.instances().get(classes.size() - 1));
      case "getParent" ->
          race.getParent()
              .filter(RaceDescriptor.class::isInstance)
              .map(parent -> of((RaceDescriptor) parent, settings));
      case "getDisplayName", "toString" -> race.getDisplayName();
      case "getUniqueId" -> race.getUniqueId().toString();
      case "getTags" -> race.getTags().stream().map(TestTag::getName).collect(toSet());
      case "getExecutionException" -> Optional.empty();
      default -> throw new Unavailable(method);
    };
  }
}
