package dev.swaprace.internal.system.reflect;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Call the user's own test framework, whose version Swaprace does not choose and cannot link
 * against.
 */
public record Foreign(Object value) {
  /** Give a class, for its static methods and its constructors. */
  public static Foreign type(String name, @Nullable ClassLoader loader)
      throws ClassNotFoundException {
    return new Foreign(new Statics(Class.forName(name, true, loader)));
  }

  private record Statics(Class<?> type) {}

  public Foreign create(Object... arguments) throws ReflectiveOperationException {
    for (Constructor<?> constructor : ((Statics) value).type().getConstructors()) {
      if (fits(constructor.getParameterTypes(), arguments)) {
        return new Foreign(constructor.newInstance(plain(arguments)));
      }
    }
    throw new NoSuchMethodException(value + ".<init>");
  }

  /** Call a public method. No result, and null, come back as an empty string. */
  public Foreign call(String name, Object... arguments) throws ReflectiveOperationException {
    Deque<Class<?>> types =
        new ArrayDeque<>(
            List.of(value instanceof Statics statics ? statics.type() : value.getClass()));
    // The class itself may be hidden in its module, and only an interface of it exported.
    for (Class<?> type; (type = types.poll()) != null; ) {
      for (Method method : type.getMethods()) {
        if (method.getName().equals(name)
            && fits(method.getParameterTypes(), arguments)
            && method.trySetAccessible()) {
          return new Foreign(
              Objects.requireNonNullElse(method.invoke(value, plain(arguments)), ""));
        }
      }
      types.addAll(List.of(type.getInterfaces()));
      Optional.ofNullable(type.getSuperclass()).ifPresent(types::add);
    }
    throw new NoSuchMethodException(value.getClass().getName() + "." + name);
  }

  public String text() {
    return value.toString();
  }

  public List<Foreign> items() {
    return ((Collection<?>) value).stream().map(Foreign::new).toList();
  }

  /** Give an array that holds just this, as for a method with variable arguments. */
  public Object inArray() {
    Object array = Array.newInstance(value.getClass(), 1);
    Array.set(array, 0, value);
    return array;
  }

  private static Object[] plain(Object[] arguments) {
    return Stream.of(arguments)
        .map(each -> each instanceof Foreign foreign ? foreign.value : each)
        .toArray();
  }

  private static boolean fits(Class<?>[] types, Object[] arguments) {
    Object[] values = plain(arguments);
    return types.length == values.length
        && IntStream.range(0, types.length)
            .allMatch(
                i -> MethodType.methodType(types[i]).wrap().returnType().isInstance(values[i]));
  }
}
