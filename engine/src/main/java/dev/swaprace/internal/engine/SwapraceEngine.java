package dev.swaprace.internal.engine;

import dev.swaprace.internal.driver.ScenarioDefinition;
import dev.swaprace.internal.run.Interruption;
import java.util.List;
import org.junit.platform.engine.EngineDiscoveryRequest;
import org.junit.platform.engine.EngineExecutionListener;
import org.junit.platform.engine.ExecutionRequest;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestEngine;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.EngineDescriptor;
import org.junit.platform.engine.support.discovery.EngineDiscoveryRequestResolver;

/** Find and run {@code @RaceTest} methods and {@code @RaceScenarios} classes. */
public final class SwapraceEngine implements TestEngine {
  @Override
  public String getId() {
    return "swaprace";
  }

  @Override
  public TestDescriptor discover(EngineDiscoveryRequest request, UniqueId id) {
    Settings settings = new Settings(request.getConfigurationParameters()::get);
    EngineDescriptor engine =
        new EngineDescriptor(id, "Swaprace") {
          /**
           * A build tool starts no JVM for a plan with no test, and a replay of nothing must fail.
           */
          @Override
          public boolean mayRegisterTests() {
            return settings.get("replay").isPresent();
          }
        };
    EngineDiscoveryRequestResolver.<EngineDescriptor>builder()
        .addClassContainerSelectorResolver(RaceResolver::holdsTests)
        .addSelectorResolver(new RaceResolver())
        .build()
        .resolve(request, engine);
    StrandedTests.discover(request, engine, settings);
    return engine;
  }

  @Override
  public void execute(ExecutionRequest request) {
    TestDescriptor engine = request.getRootTestDescriptor();
    EngineExecutionListener listener = request.getEngineExecutionListener();
    listener.executionStarted(engine);
    Settings settings = new Settings(request.getConfigurationParameters()::get);
    StrandedTests.report(
        engine.getChildren().stream()
            .filter(StrandedTests.Descriptor.class::isInstance)
            .map(StrandedTests.Descriptor.class::cast)
            .toList(),
        listener);
    listener.executionFinished(engine, Execution.resultOf(() -> race(engine, listener, settings)));
  }

  private static void race(
      TestDescriptor engine, EngineExecutionListener listener, Settings settings) {
    List<ScenarioDefinition> definitions = Execution.definitions(engine);
    if (definitions.isEmpty() && settings.get("replay").isEmpty()) {
      return;
    }
    Examiner examiner = new Examiner(settings);
    try (Interruption unused = new Interruption()) {
      examiner.announce(definitions);
      engine.getChildren().stream()
          .filter(RaceDescriptor.class::isInstance)
          .forEach(new Execution(listener, examiner, settings)::run);
      examiner.publish();
    }
    examiner.requireReplayed();
  }
}
