package dev.swaprace.internal.targets.suite;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Find an episode again by its sites. A test that runs alone is cut in other places than in its
 * suite if its hooks' calls, or those of the test before it, have no line of their own.
 */
final class SoughtSites {
  private final Episode expected;
  private final Set<String> sought;
  private final Map<Episode, Set<String>> found = new LinkedHashMap<>();
  private final Map<Episode, Integer> pauses = new HashMap<>();

  SoughtSites(Episode expected, Set<String> sought) {
    this.expected = expected;
    this.sought = sought;
  }

  /** Take a call of production code. */
  void saw(Span soFar, String site) {
    pauses.put(soFar.episode(), soFar.pauses());
    if (sought.contains(site)) {
      found.computeIfAbsent(soFar.episode(), unused -> new HashSet<>()).add(site);
    }
  }

  boolean areMissing() {
    return count(expected) < sought.size();
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  private int count(Episode episode) {
    return found.getOrDefault(episode, Set.of()).size();
  }

  /** Give the first episode that has most of them, if that is more than the expected one has. */
  Optional<Span> elsewhere() {
    return found.keySet().stream()
        .filter(other -> count(other) > count(expected))
        .min(Comparator.comparingInt(other -> -count(other)))
        .map(best -> new Span(best, pauses.getOrDefault(best, 0)));
  }
}
