package dev.swaprace.targets;

import dev.swaprace.Scenario;
import dev.swaprace.internal.catalogue.Catalogue;
import java.util.List;

/**
 * Offer every scenario of the five systems on every version, each with the verdict that it should
 * get.
 */
public final class FiveSystems implements Scenario.Provider {
  @Override
  public List<Scenario> scenarios() {
    return Catalogue.all();
  }
}
