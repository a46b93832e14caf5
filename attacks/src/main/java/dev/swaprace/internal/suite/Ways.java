package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.targets.suite.Way;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Know the ways in which tests reach one line, and which of them need no search. A tree's entries
 * meet a line in countless mixtures of a few circumstances, and a way that only mixes those of
 * others shows no other cause.
 */
final class Ways {
  /** Say how little of a way's detail is worth a search of the test that has it. */
  enum Weight {
    LIGHT,
    /** The call before counts only if it may stop a planted link, which leaves a window. */
    HEAVY,
    /** Other threads work on the same path, so what lies there and what came before are chance. */
    STRESSED,
    /** Its calls were only sampled, so a guard may seem to be missing. */
    SAMPLED
  }

  /**
   * Hold one test's way to the line.
   *
   * @param depth the number of names on its path that could be swapped, or 0 if that does not
   *     matter
   */
  record Reach(Way way, int depth, Weight weight) {}

  private static final int DEEPER = 2;
  private static final int IN_A_DIRECTORY = 2;

  private final Map<Object, IntSummaryStatistics> depths = new HashMap<>();
  private final Map<Way, Set<Way>> standIns = new HashMap<>();

  /** Take the reaches of a line. Of two that could stand for each other, the earlier does. */
  Ways(List<Reach> reaches) {
    Map<Way, Weight> weights = new LinkedHashMap<>();
    for (Reach reach : reaches.stream().sorted(Comparator.comparing(Reach::weight)).toList()) {
      weights.putIfAbsent(reach.way(), reach.weight());
      measure(reach.way(), reach);
      measure(reach.way().guards(), reach);
    }
    List<Way> searched = new ArrayList<>();
    weights.forEach(
        (way, weight) ->
            findStandIns(way, weight, searched)
                .ifPresentOrElse(others -> standIns.put(way, others), () -> searched.add(way)));
  }

  /** A heavy test would take the whole budget for one more directory on the path. */
  private void measure(Object key, Reach reach) {
    IntSummaryStatistics all = depths.computeIfAbsent(key, unused -> new IntSummaryStatistics());
    if (reach.weight() == Weight.LIGHT || all.getMax() < IN_A_DIRECTORY) {
      all.accept(reach.depth());
    }
  }

  private Optional<Set<Way>> findStandIns(Way way, Weight weight, List<Way> searched) {
    int depth = weight == Weight.LIGHT ? depthFor(way) : Math.min(IN_A_DIRECTORY, depthFor(way));
    List<Way> alike =
        searched.stream()
            .filter(other -> other.call().equals(way.call()) && other.own() == way.own())
            .filter(
                other ->
                    weight.compareTo(Weight.STRESSED) >= 0 || other.found().equals(way.found()))
            .filter(other -> depthFor(other) == 0 || depthFor(other) >= depth)
            .toList();
    Set<Way> found = new LinkedHashSet<>();
    for (Predicate<Way> circumstance : circumstances(way, weight)) {
      Optional<Way> other = alike.stream().filter(circumstance).findFirst();
      if (other.isEmpty()) {
        return Optional.empty();
      }
      found.add(other.get());
    }
    return Optional.of(found);
  }

  /** The lack of a guard is one too, since that guard may keep out what this way lets in. */
  private static List<Predicate<Way>> circumstances(Way way, Weight weight) {
    Predicate<Way> noBetterGuarded = other -> way.guards().containsAll(other.guards());
    List<Predicate<Way>> all =
        new ArrayList<>(List.of(weight == Weight.SAMPLED ? any -> true : noBetterGuarded));
    Predicate<Way> serves = weight == Weight.LIGHT ? noBetterGuarded : any -> true;
    way.guards().forEach(guard -> all.add(serves.and(other -> other.guards().contains(guard))));
    if (weight == Weight.LIGHT || (weight == Weight.HEAVY && way.before().stopsLinks())) {
      all.add(serves.and(other -> other.before().equals(way.before())));
    }
    return all;
  }

  /** List the ways that together make a search of one needless, if there are any. */
  Set<Way> standInsOf(Way way) {
    return standIns.getOrDefault(way, Set.of());
  }

  /** Only a path with directories on it shows whether a line lets those be swapped. */
  int depthFor(Way way) {
    return wanted(way);
  }

  /** Give the same for all the ways with some guards. */
  int depthFor(Set<String> guards) {
    return wanted(guards);
  }

  private int wanted(Object key) {
    IntSummaryStatistics all = requireNonNull(depths.get(key));
    return Math.min(all.getMax(), all.getMin() + DEEPER);
  }
}
