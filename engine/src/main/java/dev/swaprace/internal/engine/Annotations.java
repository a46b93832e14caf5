package dev.swaprace.internal.engine;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.platform.commons.support.ReflectionSupport;

/** Find annotations by name, also on other annotations, since their library need not be there. */
final class Annotations {
  private Annotations() {}

  static List<Annotation> find(AnnotatedElement element, String name) {
    return find(element, name, new HashSet<>());
  }

  private static List<Annotation> find(
      AnnotatedElement element, String name, Set<Class<?>> visited) {
    List<Annotation> found = new ArrayList<>();
    for (Annotation annotation : element.getAnnotations()) {
      if (annotation.annotationType().getName().equals(name)) {
        found.add(annotation);
      } else if (visited.add(annotation.annotationType())) {
        found.addAll(find(annotation.annotationType(), name, visited));
      }
    }
    return found;
  }

  static Object attribute(Annotation annotation, String name) {
    try {
      return annotation.annotationType().getMethod(name).invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  static boolean isOnClassPath(String name) {
    return ReflectionSupport.tryToLoadClass(name).toOptional().isPresent();
  }
}
