package dev.swaprace;

import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.search.Turns;
import java.time.Duration;
import java.util.function.Supplier;

/** Give a search its turn in a suite with no wait. */
public class AtOnce implements Turns {
  private final Supplier<SuiteMemory.Turn> turns;

  public AtOnce(Supplier<SuiteMemory.Turn> turns) {
    this.turns = turns;
  }

  @Override
  public boolean isEarly() {
    return false;
  }

  @Override
  public SuiteMemory.Turn preview() {
    return turns.get();
  }

  @Override
  public SuiteMemory.Turn await() {
    return turns.get();
  }

  @Override
  public Duration time() {
    return Duration.ofMinutes(5);
  }
}
