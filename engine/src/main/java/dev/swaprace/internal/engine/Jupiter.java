package dev.swaprace.internal.engine;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.Sandbox;
import dev.swaprace.internal.system.text.UsageException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestTag;

/**
 * Honour some of Jupiter's annotations. They are matched by name, since Jupiter need not be there.
 */
final class Jupiter {
  private static final String PACKAGE = "org.junit.jupiter.api.";

  private static final String REMEDY =
      "Mark an ordinary Jupiter test with @Raced, or use Swaprace.fixture(...) in one.";

  /** The annotations by which Jupiter and its extensions fill a field. */
  private static final Pattern FILLS =
      Pattern.compile(
          "TempDir|Mock|Spy|Captor|InjectMocks|(Mock|Spy|Mockito|MockitoSpy|Test)Bean|Autowired|Inject|Resource|Value|Local\\w*Port");

  private Jupiter() {}

  /** Explain a failure by a field that Jupiter would have filled, if there is one. */
  static void requireFilled(List<Object> instances) {
    for (Object instance : instances) {
      for (Field field :
          ReflectionSupport.findFields(
              instance.getClass(), any -> true, HierarchyTraversalMode.TOP_DOWN)) {
        for (Annotation annotation : field.getAnnotations()) {
          Class<? extends Annotation> type = annotation.annotationType();
          if ((FILLS.matcher(type.getSimpleName()).matches()
                  || !find(type, "extension.ExtendWith").isEmpty())
              && ReflectionSupport.tryToReadFieldValue(field, instance).toOptional().isEmpty()) {
            throw new UsageException(
                "The test fails with no attack, and its @"
                    + type.getSimpleName()
                    + " field "
                    + field.getName()
                    + " is null, since Jupiter's extensions do not run under @RaceTest. "
                    + REMEDY);
          }
        }
      }
    }
  }

  static Set<TestTag> tags(AnnotatedElement element) {
    List<Annotation> tags = new ArrayList<>(find(element, "Tag"));
    find(element, "Tags").forEach(all -> tags.addAll(List.of((Annotation[]) value(all))));
    return tags.stream()
        .map(tag -> (String) value(tag))
        .filter(TestTag::isValid)
        .map(TestTag::create)
        .collect(toSet());
  }

  /** Say why Jupiter would skip a class or a test, if it would. */
  static Optional<String> whySkipped(RaceDescriptor race, Settings settings) {
    if (!Annotations.isOnClassPath(PACKAGE + "Test")) {
      return Optional.empty();
    }
    Conditions conditions = new Conditions(race, settings);
    return disabled(race.element)
        .filter(
            reason -> conditions.isActive("org.junit.jupiter.engine.extension.DisabledCondition"))
        .or(conditions::whySkipped);
  }

  private static Optional<String> disabled(AnnotatedElement element) {
    return find(element, "Disabled").stream()
        .findFirst()
        .map(found -> (String) value(found))
        .map(reason -> reason.isBlank() ? element + " is @Disabled" : reason);
  }

  /**
   * Call the methods with a life-cycle annotation: those of a superclass first before, and last
   * after.
   */
  static void call(
      Class<?> type, @Nullable Object instance, String annotation, @Nullable Sandbox box) {
    HierarchyTraversalMode order =
        annotation.startsWith("Before")
            ? HierarchyTraversalMode.TOP_DOWN
            : HierarchyTraversalMode.BOTTOM_UP;
    for (Method method :
        ReflectionSupport.findMethods(type, each -> !find(each, annotation).isEmpty(), order)) {
      if (instance == null && !Modifier.isStatic(method.getModifiers())) {
        throw new UsageException(
            "The @" + annotation + " method " + method.getName() + " is not static. Make it so.");
      }
      if (method.getParameterCount() == 0) {
        ReflectionSupport.invokeMethod(method, instance);
      } else if (box != null && MethodTest.takesSandbox(method)) {
        ReflectionSupport.invokeMethod(method, instance, box);
      } else {
        throw new UsageException(
            "The @"
                + annotation
                + " method "
                + method.getName()
                + " takes parameters that only Jupiter can supply. "
                + REMEDY);
      }
    }
  }

  private static List<Annotation> find(AnnotatedElement element, String name) {
    return Annotations.find(element, PACKAGE + name);
  }

  private static Object value(Annotation annotation) {
    return Annotations.attribute(annotation, "value");
  }
}
