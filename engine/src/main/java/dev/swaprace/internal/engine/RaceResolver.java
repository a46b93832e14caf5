package dev.swaprace.internal.engine;

import static java.util.stream.Collectors.joining;

import dev.swaprace.Scenario;
import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.model.options.Options;
import dev.swaprace.internal.model.report.Origin;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.system.text.UsageException;
import dev.swaprace.internal.yaml.ScenarioFiles;
import dev.swaprace.junit.RaceScenarios;
import dev.swaprace.junit.RaceTest;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.discovery.MethodSelector;
import org.junit.platform.engine.discovery.NestedClassSelector;
import org.junit.platform.engine.discovery.NestedMethodSelector;
import org.junit.platform.engine.discovery.UniqueIdSelector;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.engine.support.discovery.SelectorResolver;

/**
 * Resolve class, method and unique-id selectors. A test that is wrongly declared is found too, and
 * fails.
 */
final class RaceResolver implements SelectorResolver {
  static boolean holdsTests(Class<?> type) {
    return holdsTests(Nesting.of(type));
  }

  private static boolean holdsTests(Nesting nesting) {
    Class<?> type = nesting.type();
    return !Modifier.isAbstract(type.getModifiers())
        && !type.isLocalClass()
        && !type.isAnonymousClass()
        && (type.isAnnotationPresent(RaceScenarios.class)
            || !methods(type).isEmpty()
            || !inner(nesting).isEmpty());
  }

  private static List<Method> methods(Class<?> type) {
    return AnnotationSupport.findAnnotatedMethods(
        type, RaceTest.class, HierarchyTraversalMode.TOP_DOWN);
  }

  private static List<Nesting> inner(Nesting nesting) {
    return nesting.inner().stream().filter(RaceResolver::holdsTests).toList();
  }

  /** Map the last segment of each test's id to a maker of its descriptor. */
  private static Map<String, Function<UniqueId, RaceDescriptor>> tests(Nesting nesting) {
    Class<?> type = nesting.type();
    Map<String, Function<UniqueId, RaceDescriptor>> tests = new LinkedHashMap<>();
    for (Method method : methods(type)) {
      tests.put(
          key(method),
          id ->
              new RaceDescriptor(
                  id,
                  method.getName(),
                  MethodSource.from(type, method),
                  nesting,
                  method,
                  () -> MethodTest.of(nesting, method)));
    }
    scenarios(type)
        .forEach(
            (label, definition) ->
                tests.put(
                    label,
                    id ->
                        new RaceDescriptor(
                            id,
                            label,
                            MethodSource.from(type.getName(), label),
                            nesting,
                            type,
                            definition)));
    return tests;
  }

  private static String key(Method method) {
    return method.getName()
        + Arrays.stream(method.getParameterTypes())
            .map(Class::getName)
            .collect(joining(", ", "(", ")"));
  }

  private static Map<String, Supplier<ScenarioDefinition>> scenarios(Class<?> type) {
    RaceScenarios source = type.getAnnotation(RaceScenarios.class);
    if (source == null) {
      return Map.of();
    }
    try {
      List<ScenarioDefinition> definitions =
          new ArrayList<>(
              ScenarioFiles.read(
                  Arrays.stream(source.value()).map(Path::of).toList(),
                  Options.none(),
                  note ->
                      System.getLogger(RaceResolver.class.getName())
                          .log(System.Logger.Level.WARNING, Text.printable(note))));
      for (Class<? extends Scenario.Provider> provider : source.providers()) {
        ReflectionSupport.newInstance(provider)
            .scenarios()
            .forEach(
                scenario ->
                    definitions.add(
                        ScenarioDefinition.of(scenario)
                            .from(
                                Origin.of(
                                    Origin.From.JUNIT,
                                    type.getName() + "#" + ScenarioDefinition.of(scenario).label(),
                                    List.of()))));
      }
      if (definitions.isEmpty()) {
        throw new UsageException(
            "The @RaceScenarios of "
                + type.getName()
                + " names no scenario. Give it files or providers.");
      }
      Map<String, Supplier<ScenarioDefinition>> found = new LinkedHashMap<>();
      for (ScenarioDefinition definition : definitions) {
        if (found.put(
                Text.printable(definition.label()).isBlank()
                    ? "unnamed"
                    : Text.printable(definition.label()),
                () -> definition)
            != null) {
          throw new UsageException(
              "Two scenarios are named \""
                  + definition.label()
                  + "\". Give each a name of its own.");
        }
      }
      return found;
    } catch (UsageException mistake) {
      return Map.of(
          "scenarios",
          () -> {
            throw mistake;
          });
    }
  }

  @Override
  public Resolution resolve(ClassSelector selector, Context context) {
    return container(Nesting.of(selector.getJavaClass()), context);
  }

  @Override
  public Resolution resolve(NestedClassSelector selector, Context context) {
    return container(
        new Nesting(selector.getEnclosingClasses()).then(selector.getNestedClass()), context);
  }

  @Override
  public Resolution resolve(MethodSelector selector, Context context) {
    return named(Nesting.of(selector.getJavaClass()), selector.getMethodName(), context);
  }

  @Override
  public Resolution resolve(NestedMethodSelector selector, Context context) {
    return named(
        new Nesting(selector.getEnclosingClasses()).then(selector.getNestedClass()),
        selector.getMethodName(),
        context);
  }

  @Override
  public Resolution resolve(UniqueIdSelector selector, Context context) {
    List<Class<?>> classes = new ArrayList<>();
    for (UniqueId.Segment segment : selector.getUniqueId().getSegments()) {
      if (segment.getType().equals("engine")) {
        // A suite puts its own classes before this engine's segment.
        classes.clear();
      } else if (segment.getType().equals("class")) {
        Optional<Class<?>> type = ReflectionSupport.tryToLoadClass(segment.getValue()).toOptional();
        if (type.isEmpty()) {
          return Resolution.unresolved();
        }
        classes.add(type.get());
      }
    }
    UniqueId.Segment last = selector.getUniqueId().getLastSegment();
    return classes.isEmpty()
        ? Resolution.unresolved()
        : last.getType().equals("test")
            ? test(new Nesting(classes), last.getValue(), context)
            : container(new Nesting(classes), context);
  }

  private static DiscoverySelector select(Nesting nesting) {
    return nesting.classes().size() == 1
        ? DiscoverySelectors.selectClass(nesting.type())
        : DiscoverySelectors.selectNestedClass(nesting.outer().classes(), nesting.type());
  }

  private Resolution container(Nesting nesting, Context context) {
    Class<?> type = nesting.type();
    if (!holdsTests(nesting)) {
      return Resolution.unresolved();
    }
    Function<TestDescriptor, Optional<RaceDescriptor>> make =
        parent ->
            Optional.of(
                new RaceDescriptor(
                    parent.getUniqueId().append("class", type.getName()),
                    type.getSimpleName(),
                    ClassSource.from(type),
                    nesting,
                    type,
                    null));
    return (nesting.classes().size() > 1
            ? context.addToParent(() -> select(nesting.outer()), make)
            : context.addToParent(make))
        .map(descriptor -> Resolution.match(Match.exact(descriptor, () -> children(descriptor))))
        .orElse(Resolution.unresolved());
  }

  private Set<DiscoverySelector> children(RaceDescriptor container) {
    Set<DiscoverySelector> children = new LinkedHashSet<>();
    testsOf(container.nesting)
        .keySet()
        .forEach(
            key ->
                children.add(
                    DiscoverySelectors.selectUniqueId(
                        container.getUniqueId().append("test", key))));
    inner(container.nesting).forEach(member -> children.add(select(member)));
    return children;
  }

  private final Map<Nesting, Map<String, Function<UniqueId, RaceDescriptor>>> known =
      new HashMap<>();

  private Map<String, Function<UniqueId, RaceDescriptor>> testsOf(Nesting nesting) {
    return known.computeIfAbsent(nesting, RaceResolver::tests);
  }

  /** A selector often leaves the parameter out, and a race test has only one form. */
  private Resolution named(Nesting nesting, String name, Context context) {
    return testsOf(nesting).keySet().stream()
        .filter(key -> key.equals(name) || key.startsWith(name + "("))
        .findFirst()
        .map(key -> test(nesting, key, context))
        .orElse(Resolution.unresolved());
  }

  private Resolution test(Nesting nesting, String key, Context context) {
    Function<UniqueId, RaceDescriptor> make = testsOf(nesting).get(key);
    return make == null
        ? Resolution.unresolved()
        : context
            .addToParent(
                () -> select(nesting),
                parent -> Optional.of(make.apply(parent.getUniqueId().append("test", key))))
            .map(descriptor -> Resolution.match(Match.exact(descriptor)))
            .orElse(Resolution.unresolved());
  }
}
