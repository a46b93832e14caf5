package dev.swaprace.internal.engine;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.discovery.ClassSelector;
import org.junit.platform.engine.discovery.MethodSelector;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.EngineDescriptor;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.engine.support.discovery.EngineDiscoveryRequestResolver;
import org.junit.platform.engine.support.discovery.SelectorResolver;

/** Stand in for the selected tests that no engine on the class path will run, and fail for them. */
final class StrandedTests implements SelectorResolver {
  /** Describe one such test, or with no framework its class. */
  static final class Descriptor extends AbstractTestDescriptor {
    private final @Nullable Framework framework;
    private final Set<TestTag> tags = new HashSet<>();

    Descriptor(
        TestDescriptor parent,
        String name,
        TestSource source,
        AnnotatedElement element,
        @Nullable Framework framework) {
      super(parent.getUniqueId().append("stranded", name), name, source);
      this.framework = framework;
      tags.addAll(parent.getTags());
      tags.addAll(Framework.tags(element));
    }

    @Override
    public Type getType() {
      return framework == null ? Type.CONTAINER : Type.TEST;
    }

    @Override
    public Set<TestTag> getTags() {
      return tags;
    }
  }

  private final List<Framework> frameworks;

  private StrandedTests(List<Framework> frameworks) {
    this.frameworks = frameworks;
  }

  static void discover(EngineDiscoveryRequest request, EngineDescriptor engine, Settings settings) {
    List<Framework> frameworks =
        settings.get("other-tests").filter("ignore"::equalsIgnoreCase).isPresent()
            ? List.of()
            : Framework.withoutEngine();
    if (!frameworks.isEmpty()) {
      EngineDiscoveryRequestResolver.<EngineDescriptor>builder()
          .addClassContainerSelectorResolver(
              type -> frameworks.stream().anyMatch(framework -> !framework.testsOf(type).isEmpty()))
          .addSelectorResolver(new StrandedTests(frameworks))
          .build()
          .resolve(request, engine);
    }
  }

  @Override
  public Resolution resolve(ClassSelector selector, Context context) {
    return resolve(selector.getJavaClass(), name -> true, context);
  }

  @Override
  public Resolution resolve(MethodSelector selector, Context context) {
    return resolve(selector.getJavaClass(), selector.getMethodName()::equals, context);
  }

  private Resolution resolve(Class<?> type, Predicate<String> wanted, Context context) {
    if (frameworks.stream().allMatch(framework -> framework.testsOf(type).isEmpty())) {
      return Resolution.unresolved();
    }
    Descriptor container =
        context
            .addToParent(
                engine ->
                    Optional.of(
                        new Descriptor(engine, type.getName(), ClassSource.from(type), type, null)))
            .orElseThrow();
    for (Framework framework : frameworks) {
      for (AnnotatedElement test : framework.testsOf(type)) {
        String name = test instanceof Method method ? method.getName() : "tests";
        if (wanted.test(name) || test.equals(type)) {
          container.addChild(
              new Descriptor(
                  container, name, MethodSource.from(type.getName(), name), test, framework));
        }
      }
    }
    return Resolution.match(Match.exact(container));
  }

  /** Fail the first test of each framework with the remedy, and skip the rest with it. */
  static void report(List<Descriptor> containers, EngineExecutionListener listener) {
    Set<Framework> told = EnumSet.noneOf(Framework.class);
    for (Descriptor container : containers) {
      listener.executionStarted(container);
      for (TestDescriptor test : container.getChildren()) {
        Framework framework = requireNonNull(((Descriptor) test).framework);
        String message =
            "No engine runs the "
                + framework.title
                + " tests of this build, which is on the JUnit Platform. Add the test dependency "
                + framework.dependency
                + ". If something else runs them, set swaprace.other-tests=ignore.";
        if (told.add(framework)) {
          listener.executionStarted(test);
          listener.executionFinished(test, TestExecutionResult.failed(Execution.plain(message)));
        } else {
          listener.executionSkipped(test, message);
        }
      }
      listener.executionFinished(container, TestExecutionResult.successful());
    }
  }
}
