package dev.swaprace.internal.agent;

import dev.swaprace.internal.system.reflect.Foreign;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Implement an interface of the user's test framework, against which the agent cannot link. */
final class Callbacks {
  /** Answer one method, given its first argument. */
  interface Answer {
    @Nullable Object to(Foreign argument) throws ReflectiveOperationException;
  }

  private Callbacks() {}

  /**
   * Make an object that answers the methods with these names. The others do what they do by
   * default, or nothing.
   *
   * @param beside any object of the framework
   */
  static Foreign of(Foreign beside, String type, Map<String, Answer> answers)
      throws ClassNotFoundException {
    Class<?> implemented = Class.forName(type, false, beside.value().getClass().getClassLoader());
    return new Foreign(
        Proxy.newProxyInstance(
            implemented.getClassLoader(),
            new Class<?>[] {implemented},
            (proxy, method, arguments) -> {
              Answer answer = answers.get(method.getName());
              if (answer != null) {
                return answer.to(new Foreign(arguments[0]));
              }
              return switch (method.getName()) {
                case "equals" ->
                    System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
                case "hashCode" -> System.identityHashCode(proxy);
                case "toString" -> "swaprace";
                default ->
                    method.isDefault()
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : null;
              };
            }));
  }
}
