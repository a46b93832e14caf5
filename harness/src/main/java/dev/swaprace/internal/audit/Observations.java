package dev.swaprace.internal.audit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Hold what an audit saw.
 *
 * @param calls how many were audited
 * @param leftOut how many were not, by whose they are
 * @param sightings the flagged sites, under the key that stored journals have
 * @param reasons why calls may have gone unseen
 */
public record Observations(
    int calls,
    Map<String, Integer> leftOut,
    List<FlaggedSite> sightings,
    List<String> notes,
    List<String> reasons) {
  public static final Observations NONE =
      new Observations(0, Map.of(), List.of(), List.of(), List.of());

  /** Add what another process saw. */
  public Observations plus(Observations other) {
    Map<String, Integer> allLeftOut = new TreeMap<>(leftOut);
    other.leftOut.forEach((whose, count) -> allLeftOut.merge(whose, count, Observations::add));
    Map<String, FlaggedSite> all = new LinkedHashMap<>();
    for (List<FlaggedSite> some : List.of(sightings, other.sightings)) {
      some.forEach(flag -> all.merge(flag.key(), flag, FlaggedSite::plus));
    }
    return new Observations(
        add(calls, other.calls),
        allLeftOut,
        List.copyOf(all.values()),
        union(notes, other.notes),
        union(reasons, other.reasons));
  }

  public Observations withReason(String reason) {
    return new Observations(calls, leftOut, sightings, notes, union(reasons, List.of(reason)));
  }

  /** Add without overflow: a long-lived server can make more calls than an int holds. */
  static int add(int a, int b) {
    return (int) Math.min(Integer.MAX_VALUE, (long) a + b);
  }

  private static List<String> union(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
