package dev.swaprace.internal.model.report;

import dev.swaprace.internal.model.call.EntryName;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * State what was raced of the code that a project's existing tests reach.
 *
 * @param tests how many ran
 * @param unreached the file calls in production bytecode that no test reached
 * @param episodes those whose search came to its end
 */
public record Suite(
    int tests,
    List<Reached> sites,
    List<SetAside> setAside,
    List<Unreached> unreached,
    List<Raced> episodes) {
  /** The start of the reason for a suite in which nothing was raced. */
  public static final String NOTHING_RACED = "Nothing was raced";

  /** Say what became of a site. Where parts of a run differ, the earliest of these holds. */
  public enum State {
    RACED,
    /** A test reaches it in a temp directory of its own, but no search of it could be completed. */
    NOT_RACED,
    /** No test reaches it in a temp directory of its own. */
    ELSEWHERE,
    /** An option leaves it out. */
    LEFT_OUT,
    OTHER_SHARD
  }

  /**
   * Hold a site that a test reached.
   *
   * @param label its line of production code
   * @param callers the production lines that lead to it, innermost first
   * @param test the one that raced it, or else one that reaches it; or empty
   * @param reason why it was not raced
   */
  public record Reached(
      String id, String label, List<String> callers, State state, String test, String reason) {}

  /**
   * Hold an episode that was raced.
   *
   * @param methods those of production code that its test called
   * @param followsLinksAt as {@link Coverage#followsLinksAt} gives
   */
  public record Raced(
      Example.Test test, List<String> methods, CleanRun clean, List<EntryName> followsLinksAt) {
    public static final Comparator<Raced> BY_TEST =
        Comparator.comparing((Raced raced) -> raced.test.id())
            .thenComparing(raced -> raced.test.line())
            .thenComparing(raced -> raced.test.occurrence());
  }

  /** Name a test that was not used, and say why. */
  public record SetAside(String test, String reason) {}

  /**
   * Point at a call, as in {@code Cache.java:47}, {@code app.Cache.evict} and {@code Files.delete}.
   */
  public record Unreached(String label, String method, String call) {}

  public long count(State state) {
    return sites.stream().filter(site -> site.state() == state).count();
  }

  /**
   * Put two parts of a run together.
   *
   * @param sameTests whether they ran the same tests, as shards do
   */
  public Suite and(Suite other, boolean sameTests) {
    Map<String, Reached> all = new LinkedHashMap<>();
    Stream.concat(sites.stream(), other.sites.stream())
        .forEach(
            site ->
                all.merge(
                    site.id(), site, BinaryOperator.minBy(Comparator.comparing(Reached::state))));
    return new Suite(
        sameTests ? Math.max(tests, other.tests) : tests + other.tests,
        List.copyOf(all.values()),
        Stream.concat(setAside.stream(), other.setAside.stream()).distinct().toList(),
        unreached.stream().filter(Set.copyOf(other.unreached)::contains).toList(),
        Stream.concat(episodes.stream(), other.episodes.stream())
            .distinct()
            .sorted(Raced.BY_TEST)
            .toList());
  }
}
