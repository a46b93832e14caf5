package dev.swaprace.internal.engine;

import static java.util.stream.Collectors.toSet;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.TestTag;

/**
 * List the test frameworks that need an engine of their own. Adding Swaprace's engine moves a build
 * onto the JUnit Platform, which passes over their tests without a word if that engine is missing.
 */
enum Framework {
  JUNIT_4(
      "JUnit 4",
      "org.junit.vintage.",
      "org.junit.vintage:junit-vintage-engine",
      "org.junit.Test",
      "org.junit.runner.RunWith"),
  TESTNG(
      "TestNG",
      "org.junit.support.testng.",
      "org.junit.support:testng-engine",
      "org.testng.annotations.Test",
      "org.testng.annotations.Factory"),
  JUPITER(
      "Jupiter",
      "org.junit.jupiter.engine.",
      "org.junit.jupiter:junit-jupiter-engine",
      "org.junit.jupiter.api.Test",
      "org.junit.jupiter.api.TestTemplate",
      "org.junit.jupiter.api.TestFactory",
      "org.junit.jupiter.api.Nested");

  final String title;
  final String dependency;
  private final String enginePackage;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> marks;

  Framework(String title, String enginePackage, String dependency, String... marks) {
    this.title = title;
    this.enginePackage = enginePackage;
    this.dependency = dependency;
    this.marks = List.of(marks);
  }

  /** List those that are on the class path without their engine. */
  static List<Framework> withoutEngine() {
    List<String> engines =
        ServiceLoader.load(TestEngine.class).stream()
            .map(provider -> provider.type().getName())
            .toList();
    return Stream.of(values())
        .filter(
            framework ->
                engines.stream().noneMatch(engine -> engine.startsWith(framework.enginePackage)))
        .filter(
            framework ->
                Annotations.isOnClassPath(framework.marks.get(0))
                    || (framework == JUNIT_4
                        && Annotations.isOnClassPath("junit.framework.TestCase")))
        .toList();
  }

  private boolean marks(AnnotatedElement element) {
    return marks.stream().anyMatch(mark -> !Annotations.find(element, mark).isEmpty());
  }

  /** List a class's tests, or the class itself where only its runner knows them. */
  List<AnnotatedElement> testsOf(Class<?> type) {
    boolean runsOnThePlatform =
        Annotations.find(type, "org.junit.runner.RunWith").stream()
            .anyMatch(
                runner ->
                    Annotations.attribute(runner, "value").toString().endsWith(".JUnitPlatform"));
    if (Modifier.isAbstract(type.getModifiers()) || runsOnThePlatform) {
      return List.of();
    }
    boolean testCase =
        this == JUNIT_4
            && Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .anyMatch(above -> above.getName().equals("junit.framework.TestCase"));
    List<Method> methods =
        ReflectionSupport.findMethods(
            type,
            method -> marks(method) || (testCase && method.getName().startsWith("test")),
            HierarchyTraversalMode.TOP_DOWN);
    boolean whole =
        this == JUPITER
            ? Stream.of(type.getDeclaredClasses())
                .anyMatch(member -> marks(member) && !testsOf(member).isEmpty())
            : marks(type) || (this == JUNIT_4 && hasSuite(type));
    return methods.isEmpty() && whole ? List.of(type) : List.copyOf(methods);
  }

  /** JUnit 3 asks any class for a static {@code suite()}. */
  private static boolean hasSuite(Class<?> type) {
    return ReflectionSupport.findMethod(type, "suite")
        .filter(
            method ->
                Modifier.isStatic(method.getModifiers())
                    && method.getReturnType().getName().startsWith("junit."))
        .isPresent();
  }

  /** Give the tags that the framework's own engine would, so that a filter keeps the same tests. */
  static Set<TestTag> tags(AnnotatedElement element) {
    List<String> names = new ArrayList<>();
    for (Annotation category :
        Annotations.find(element, "org.junit.experimental.categories.Category")) {
      Stream.of((Class<?>[]) Annotations.attribute(category, "value"))
          .forEach(type -> names.add(type.getName()));
    }
    for (Annotation test : Annotations.find(element, "org.testng.annotations.Test")) {
      names.addAll(List.of((String[]) Annotations.attribute(test, "groups")));
    }
    return Stream.concat(
            names.stream().filter(TestTag::isValid).map(TestTag::create),
            Jupiter.tags(element).stream())
        .collect(toSet());
  }
}
