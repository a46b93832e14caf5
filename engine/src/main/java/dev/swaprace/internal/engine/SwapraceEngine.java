package dev.swaprace.internal.engine;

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
    EngineDescriptor engine = new EngineDescriptor(id, "Swaprace");
    EngineDiscoveryRequestResolver.<EngineDescriptor>builder()
        .addClassContainerSelectorResolver(RaceResolver::holdsTests)
        .addSelectorResolver(new RaceResolver())
        .build()
        .resolve(request, engine);
    return engine;
  }

  @Override
  public void execute(ExecutionRequest request) {
    TestDescriptor engine = request.getRootTestDescriptor();
    EngineExecutionListener listener = request.getEngineExecutionListener();
    listener.executionStarted(engine);
    listener.executionFinished(
        engine,
        Execution.resultOf(
            () -> {
              if (!engine.getChildren().isEmpty()) {
                Examiner examiner =
                    new Examiner(new Settings(request.getConfigurationParameters()::get));
                engine.getChildren().forEach(new Execution(listener, examiner)::run);
                examiner.publish();
              }
            }));
  }
}
