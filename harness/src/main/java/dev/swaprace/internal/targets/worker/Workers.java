package dev.swaprace.internal.targets.worker;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Keep a worker JVM for each method that a job runs. */
public final class Workers {
  private final Map<String, Worker> byMethod = new HashMap<>();

  /** Give the method's worker, or start one if there is none that still fits. */
  Worker get(String method, Predicate<Worker> fits, Supplier<Worker> start) {
    Worker worker = byMethod.get(method);
    if (worker == null || worker.process() == 0 || !fits.test(worker)) {
      Optional.ofNullable(byMethod.remove(method)).ifPresent(Worker::close);
      worker = start.get();
      byMethod.put(method, worker);
    }
    return worker;
  }

  public void endAll() {
    byMethod.values().forEach(Worker::close);
    byMethod.clear();
  }
}
