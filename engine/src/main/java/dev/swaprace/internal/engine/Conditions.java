package dev.swaprace.internal.engine;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Evaluate Jupiter's conditions, its own and the user's, by running their own code. */
final class Conditions {
  private final RaceDescriptor race;
  private final Settings settings;

  Conditions(RaceDescriptor race, Settings settings) {
    this.race = race;
    this.settings = settings;
  }

  /** Apply Jupiter's parameter that turns conditions off by their class names. */
  boolean isActive(String className) {
    return Stream.of(
            settings
                .parameters()
                .apply("junit.jupiter.conditions.deactivate")
                .orElse("")
                .split(","))
        .noneMatch(
            pattern ->
                className.matches(
                    Pattern.quote(pattern.strip())
                        .replace("*", "\\E.+\\Q")
                        .replace("$", "\\E.\\Q")));
  }

  @SuppressWarnings("SystemOut") // Surefire shows no report entries.
  Optional<String> whySkipped() {
    for (ExecutionCondition condition : conditions()) {
      try {
        var result =
            isActive(condition.getClass().getName())
                ? condition.evaluateExecutionCondition(ConditionContext.of(race, settings))
                : null;
        if (result != null && result.isDisabled()) {
          return Optional.of(
              result.getReason().orElse("disabled by " + condition.getClass().getName()));
        }
      } catch (ConditionContext.Unavailable e) {
        System.out.println(
            "Swaprace runs "
                + race.getDisplayName()
                + " without the condition "
                + condition.getClass().getName()
                + ", which needs Jupiter's "
                + e.getMessage()
                + ". Use an assumption to skip it.");
      }
    }
    return Optional.empty();
  }

  private List<ExecutionCondition> conditions() {
    List<AnnotatedElement> elements = new ArrayList<>(race.nesting.classes());
    elements.add(race.element);
    List<ExecutionCondition> conditions = new ArrayList<>();
    elements.stream()
        .flatMap(
            element ->
                AnnotationSupport.findRepeatableAnnotations(element, ExtendWith.class).stream())
        .flatMap(extensions -> Stream.of(extensions.value()))
        .filter(ExecutionCondition.class::isAssignableFrom)
        .distinct()
        .forEach(type -> conditions.add((ExecutionCondition) ReflectionSupport.newInstance(type)));
    for (Class<?> type : race.nesting.classes()) {
      for (Field field :
          AnnotationSupport.findAnnotatedFields(
              type,
              RegisterExtension.class,
              each -> ExecutionCondition.class.isAssignableFrom(each.getType()))) {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        if (isStatic || race.element instanceof Method) {
          Object owner =
              isStatic ? null : race.nesting.instances().get(race.nesting.classes().indexOf(type));
          ReflectionSupport.tryToReadFieldValue(field, owner)
              .toOptional()
              .ifPresent(value -> conditions.add((ExecutionCondition) value));
        }
      }
    }
    return conditions;
  }
}
