package dev.swaprace.internal.targets.worker;

import static java.util.stream.Collectors.joining;

import dev.swaprace.internal.intercept.jvm.Callers;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import java.io.File;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Find the static method that {@code --java} names, and call it. */
final class EntryPoint implements Work {
  private static final Set<Class<?>> CONVERTIBLE = Set.of(String.class, Path.class, File.class);

  private final Method method;
  private final List<String> arguments;

  EntryPoint(String spec, List<String> arguments) {
    this.arguments = arguments;
    int hash = spec.indexOf('#');
    String className = hash < 0 ? spec : spec.substring(0, hash);
    String name = hash < 0 ? "main" : spec.substring(hash + 1);
    List<Method> statics = new ArrayList<>();
    try {
      for (Class<?> type = Class.forName(className, false, ClassLoader.getSystemClassLoader());
          type != null && type != Object.class;
          type = type.getSuperclass()) {
        for (Method each : type.getDeclaredMethods()) {
          if (Modifier.isStatic(each.getModifiers()) && !each.isSynthetic()) {
            statics.add(each);
          }
        }
      }
    } catch (ClassNotFoundException e) {
      throw new UsageException(
          "The class "
              + className
              + " is not on the class path. Check its full name, and --class-path.",
          e);
    } catch (LinkageError e) {
      throw new UsageException(
          "The class "
              + className
              + " cannot be loaded ("
              + Text.summary(e)
              + "). Add what it needs to --class-path, or run Swaprace on a newer JDK.",
          e);
    }
    method =
        statics.stream()
            .filter(each -> each.getName().equals(name) && fits(each))
            .min(Comparator.comparing(Method::toString))
            .orElseThrow(
                () ->
                    new UsageException(
                        className
                            + " has no static method "
                            + name
                            + " that takes "
                            + Text.count(arguments.size(), "argument")
                            + " as String, Path or File. "
                            + (statics.isEmpty()
                                ? "Write one that calls the code under test."
                                : "Its static methods: "
                                    + statics.stream()
                                        .map(
                                            each -> each.getName() + "/" + each.getParameterCount())
                                        .distinct()
                                        .sorted()
                                        .limit(12)
                                        .collect(joining(", "))
                                    + ".")));
    boolean unused = method.trySetAccessible();
  }

  private static boolean takesArray(Method method) {
    return Arrays.equals(method.getParameterTypes(), new Class<?>[] {String[].class});
  }

  private boolean fits(Method candidate) {
    return takesArray(candidate)
        || (candidate.getParameterCount() == arguments.size()
            && CONVERTIBLE.containsAll(List.of(candidate.getParameterTypes())));
  }

  @Override
  public boolean isProgram() {
    return true;
  }

  @Override
  public List<Frame> frames(Request request) {
    return stack();
  }

  @Override
  public List<Frame> stack() {
    return Callers.frames(EntryPoint.class);
  }

  @Override
  public String run(String test) {
    Throwable thrown = call();
    return thrown == null ? "" : Text.summary(thrown);
  }

  /** Call the method, and return what it threw. */
  private @Nullable Throwable call() {
    Class<?>[] types = method.getParameterTypes();
    Object[] values = new Object[types.length];
    try {
      for (int i = 0; i < types.length; i++) {
        values[i] =
            types[i] == String[].class
                ? arguments.toArray(new String[0])
                : types[i] == Path.class
                    ? Path.of(arguments.get(i))
                    : types[i] == File.class ? new File(arguments.get(i)) : arguments.get(i);
      }
      method.invoke(null, values);
      return null;
    } catch (InvocationTargetException | ExceptionInInitializerError e) {
      return Objects.requireNonNullElse(e.getCause(), e);
    } catch (IllegalAccessException | RuntimeException | LinkageError e) {
      return e;
    }
  }
}
