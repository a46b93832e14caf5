package dev.swaprace.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Hold a test class after those that enclose it. An inner class that is inherited is enclosed by
 * the subclass, and not by the class that declares it.
 */
record Nesting(List<Class<?>> classes) {
  /** Take a class where it is declared. */
  static Nesting of(Class<?> type) {
    return isInner(type)
        ? of(requireNonNull(type.getEnclosingClass())).then(type)
        : new Nesting(List.of(type));
  }

  private static boolean isInner(Class<?> type) {
    return type.isMemberClass() && !Modifier.isStatic(type.getModifiers());
  }

  Nesting then(Class<?> inner) {
    return new Nesting(Stream.concat(classes.stream(), Stream.<Class<?>>of(inner)).toList());
  }

  Class<?> type() {
    return classes.get(classes.size() - 1);
  }

  Nesting outer() {
    return new Nesting(classes.subList(0, classes.size() - 1));
  }

  /**
   * List the inner classes, inherited ones too. One that extends its own outer class inherits none.
   */
  List<Nesting> inner() {
    List<Nesting> inner = new ArrayList<>();
    for (Class<?> at = type(); at != null; at = at.getSuperclass()) {
      if (!at.equals(type()) && outer().classes.stream().anyMatch(at::isAssignableFrom)) {
        break;
      }
      Stream.of(at.getDeclaredClasses())
          .filter(Nesting::isInner)
          .forEach(member -> inner.add(then(member)));
    }
    return inner;
  }

  String name() {
    return classes.size() == 1 ? type().getName() : outer().name() + "$" + type().getSimpleName();
  }

  /**
   * Give what selects a test in Surefire's {@code -Dtest}, which cannot name an inherited class.
   */
  String selector(String method) {
    return name().equals(type().getName()) ? name() + "#" + method : classes.get(0).getName();
  }

  /** Make an instance of each class. */
  List<Object> instances() {
    List<Object> instances = new ArrayList<>();
    for (Class<?> type : classes) {
      Object[] arguments =
          instances.isEmpty() ? new Object[0] : new Object[] {instances.get(instances.size() - 1)};
      Constructor<?> constructor =
          Stream.of(type.getDeclaredConstructors())
              .filter(each -> each.getParameterCount() == arguments.length)
              .findFirst()
              .orElseThrow(
                  () ->
                      new UsageException(
                          type.getName()
                              + " has no constructor without parameters. Add one, or use"
                              + " Swaprace.fixture(...) in a Jupiter test."));
      try {
        constructor.setAccessible(true);
        instances.add(constructor.newInstance(arguments));
      } catch (ReflectiveOperationException e) {
        Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
        throw cause instanceof RuntimeException unchecked
            ? unchecked
            : new IllegalStateException(Text.summary(cause), cause);
      }
    }
    return instances;
  }
}
