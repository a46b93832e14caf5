package dev.swaprace.internal.catalogue;

import dev.swaprace.Scenario;
import java.util.List;
import java.util.stream.Stream;

/** List the scenarios of all five systems. */
public final class Catalogue {
  private Catalogue() {}

  public static List<Scenario> all() {
    return Stream.of(
            ReconcilerScenarios.withDescriptors(),
            ReconcilerScenarios.withoutAtCalls(),
            WriterScenarios.all(),
            FileApiScenarios.all(),
            ToolScenarios.all())
        .flatMap(List::stream)
        .toList();
  }
}
