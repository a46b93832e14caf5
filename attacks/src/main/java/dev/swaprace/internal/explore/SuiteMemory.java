package dev.swaprace.internal.explore;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/**
 * Remember what the searches of a suite's tests have tried, so that many callers of one line are
 * searched once. A search adds to it only when it has ended well, since others rely on that.
 */
public final class SuiteMemory {
  /** Name a line, and an entry on its paths by how far it lies above the end of each. */
  record Spot(String line, List<Integer> distances) {}

  final boolean byLine;
  final Predicate<Site> wanted;
  final Set<Object> situations = ConcurrentHashMap.newKeySet();
  final Set<Object> swaps = ConcurrentHashMap.newKeySet();
  final Map<Object, KnownHarms.Known> harms = new ConcurrentHashMap<>();
  private final Set<Spot> leftToCallers = ConcurrentHashMap.newKeySet();

  /**
   * Start with nothing tried.
   *
   * @param byLine whether one test's search may stand for another's at all
   * @param wanted whether a finding at a site is reported
   */
  public SuiteMemory(boolean byLine, Predicate<Site> wanted) {
    this.byLine = byLine;
    this.wanted = wanted;
  }

  /** Say whether another caller of a site's line may handle a link in another way. */
  public boolean isLeftToCaller(Site site) {
    return !byLine || leftToCallers.stream().anyMatch(spot -> spot.line().equals(site.place()));
  }

  /** Say whether a site's line has a confirmed race that fails the run. */
  public boolean hasRace(Site site) {
    return harms.containsKey(site.place());
  }

  /** Begin the search of one episode: all of it, or only its first swaps. */
  public Turn turn(boolean onlySwaps) {
    return new Turn(this, onlySwaps);
  }

  /** Hold what the search of one episode adds. */
  public static final class Turn {
    final SuiteMemory suite;
    final boolean onlySwaps;
    final Set<Spot> leftToCallers;
    private final List<Tried> searches = new ArrayList<>();
    boolean putOff;

    private Turn(SuiteMemory suite, boolean onlySwaps) {
      this.suite = suite;
      this.onlySwaps = onlySwaps;
      leftToCallers = Set.copyOf(suite.leftToCallers);
    }

    /**
     * Give the memory for a search. One that starts over, or goes on as another user, gets its own.
     */
    public Tried start() {
      Tried tried = new Tried(this);
      searches.add(tried);
      return tried;
    }

    /** Say whether it has left schedules for a later turn. */
    public boolean hasMore() {
      return putOff;
    }

    /** Let later searches rely on what this one has reported. */
    public void keep(ScenarioReport report) {
      Set<String> ids = report.findings().stream().map(Finding::id).collect(toSet());
      for (Tried tried : searches) {
        suite.leftToCallers.addAll(tried.leftToCallers);
        tried.harms.forEach(
            (use, known) -> {
              if (ids.contains(known.cause())) {
                suite.harms.merge(use, known, KnownHarms.Known::and);
              }
            });
        if (report.reasons().isEmpty()) {
          suite.swaps.addAll(tried.swaps);
          suite.situations.addAll(putOff ? Set.of() : tried.situations);
        }
      }
    }
  }
}
