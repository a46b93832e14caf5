package dev.swaprace.internal.intercept.jvm;

import java.io.File;
import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * List the absolute paths that a thread's task holds, in its own fields or in static ones, a few
 * steps deep. A copy of this class is defined in {@code java.base}, which can read any field. So it
 * names only JDK types, and has no lambda and no nested class.
 */
public final class HeldPaths implements Function<Thread, List<String>> {
  /** The name of that copy. */
  static final String COPY = "java/io/SwapraceHeldPaths";

  private static final int MAX_STEPS = 8;
  private static final int MAX_OBJECTS = 20_000;

  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final List<String> paths = new ArrayList<>();
  private List<Object> next = new ArrayList<>();

  /** Ask the copy, if this JVM has it. */
  @SuppressWarnings("unchecked")
  public static List<String> of(Thread thread) {
    try {
      return ((Function<Thread, List<String>>)
              Class.forName(COPY.replace('/', '.'), true, null)
                  .asSubclass(Function.class)
                  .getConstructor()
                  .newInstance())
          .apply(thread);
    } catch (ReflectiveOperationException notInstalled) {
      return List.of();
    }
  }

  @Override
  public List<String> apply(Thread thread) {
    // Its other fields lead to what it has inherited from the run, and so to the sandbox.
    meet(
        Runtime.version().feature() < 19
            ? read(Thread.class, "target", thread)
            : task(read(Thread.class, "holder", thread)));
    enter(thread, Thread.class);
    for (int step = 0; step < MAX_STEPS; step++) {
      List<Object> objects = next;
      next = new ArrayList<>();
      for (Object object : objects) {
        look(object);
      }
    }
    return paths;
  }

  private static @Nullable Object task(@Nullable Object holder) {
    return holder == null ? null : read(holder.getClass(), "task", holder);
  }

  private void look(Object object) {
    if (object instanceof String
        || object.getClass() == File.class
        || (object instanceof Path && isJdks(object.getClass()))) {
      if (object.toString().startsWith("/")) {
        paths.add(object.toString());
      }
    } else if (object instanceof Object[] elements) {
      for (Object element : elements) {
        meet(element);
      }
    } else if (!(object instanceof Thread
        || object instanceof ThreadGroup
        || object instanceof Class
        || object instanceof ClassLoader
        || object instanceof Module
        || object instanceof Reference)) {
      enter(object, Object.class);
    }
  }

  /** Meet the fields that an object has besides those of one of its superclasses. */
  private void enter(Object object, Class<?> base) {
    for (Class<?> type = object.getClass(); type != base; type = type.getSuperclass()) {
      meetFields(type, object);
      if (!isJdks(type)) {
        // A lambda or an inner class works with the static fields of the class around it.
        meetStatics(type);
        meetStatics(type.getNestHost());
      }
    }
  }

  private void meetStatics(Class<?> type) {
    if (seen.add(type)) {
      meetFields(type, null);
    }
  }

  /** Meet an object's fields, or with none the static ones. */
  private void meetFields(Class<?> type, @Nullable Object owner) {
    try {
      for (Field field : type.getDeclaredFields()) {
        if (!field.getType().isPrimitive()
            && Modifier.isStatic(field.getModifiers()) == (owner == null)
            && field.trySetAccessible()) {
          meet(field.get(owner));
        }
      }
    } catch (IllegalAccessException | LinkageError unreadable) {
      // A field may be of an optional library's type. The other classes still count.
    }
  }

  private void meet(@Nullable Object object) {
    if (object != null && seen.size() < MAX_OBJECTS && seen.add(object)) {
      next.add(object);
    }
  }

  private static boolean isJdks(Class<?> type) {
    return type.getClassLoader() == null;
  }

  private static @Nullable Object read(Class<?> type, String name, Object owner) {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      return field.get(owner);
    } catch (ReflectiveOperationException otherLayout) {
      return null;
    }
  }
}
