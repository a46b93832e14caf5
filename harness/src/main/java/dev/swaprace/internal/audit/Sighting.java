package dev.swaprace.internal.audit;

import dev.swaprace.internal.call.Site;
import dev.swaprace.internal.report.Example;
import java.util.List;

/**
 * Hold all calls that one rule flagged at one site, with the most exposed as the sample.
 *
 * @param site the line that is blamed
 * @param timeline the sample's check, if the rule shows one, and its use
 */
public record Sighting(
    String rule, Site site, int count, Exposure exposure, List<Example.Event> timeline) {
  public String key() {
    return rule + " " + site.key();
  }

  public Sighting plus(Sighting other) {
    Sighting sample = other.exposure.level().compareTo(exposure.level()) < 0 ? other : this;
    return new Sighting(
        rule, site, Observations.add(count, other.count), sample.exposure, sample.timeline);
  }
}
