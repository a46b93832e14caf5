package dev.swaprace.internal.engine;

import dev.swaprace.internal.driver.ScenarioDefinition;
import java.lang.reflect.AnnotatedElement;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.TestTag;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.AbstractTestDescriptor;

/** Describe a class of race tests, or one test in it. Only a test has a definition. */
final class RaceDescriptor extends AbstractTestDescriptor {
  final Nesting nesting;
  final AnnotatedElement element;
  final @Nullable Supplier<ScenarioDefinition> definition;

  RaceDescriptor(
      UniqueId id,
      String name,
      TestSource source,
      Nesting nesting,
      AnnotatedElement element,
      @Nullable Supplier<ScenarioDefinition> definition) {
    super(id, name, source);
    this.nesting = nesting;
    this.element = element;
    this.definition = definition;
  }

  @Override
  public Type getType() {
    return definition == null ? Type.CONTAINER : Type.TEST;
  }

  /** Filters look at the tests alone, so each carries the tags of its classes too. */
  @Override
  public Set<TestTag> getTags() {
    Set<TestTag> tags = new HashSet<>(Jupiter.tags(element));
    getParent().ifPresent(parent -> tags.addAll(parent.getTags()));
    return tags;
  }
}
