package dev.swaprace.junit;

import dev.swaprace.internal.engine.RacedTest;
import dev.swaprace.internal.targets.worker.JvmTests;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Hand a test that is marked {@link Raced} to the engine, once it has passed. */
final class RacedExtension implements AfterEachCallback {
  @Override
  public void afterEach(ExtensionContext context) {
    if (context.getExecutionException().isEmpty() && !Boolean.getBoolean(JvmTests.RERUN)) {
      RacedTest.race(
          context,
          Stream.iterate(
                  Optional.of(context), Optional::isPresent, at -> at.orElseThrow().getParent())
              .flatMap(
                  at ->
                      AnnotationSupport.findAnnotation(at.orElseThrow().getElement(), Raced.class)
                          .stream())
              .findFirst()
              .map(raced -> List.of(raced.options()))
              .orElse(List.of()));
    }
  }
}
