package dev.swaprace.internal.explore;

import static dev.swaprace.internal.finding.FindingCollector.NOT_REPLAYED;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remember what the searches of a suite's tests have tried, so that many callers of one line are
 * searched once. A search adds to it only when it has ended well, since others rely on that.
 *
 * <p>Searches come in batches. Within a batch, those that share a line must run in order, and see
 * each other. Those that share none may run at once, and never see each other. So what a search
 * does is the same for any number of jobs.
 */
public final class SuiteMemory {
  /** Name a line, and an entry on its paths by how far it lies above the end of each. */
  public record Spot(String line, List<Integer> distances) {}

  /**
   * Hold what a search has shown that decides which others are needed.
   *
   * @param races maps each line that has a race to the id of a finding there
   * @param harmful whether a link did harm anywhere
   */
  public record Shown(Map<String, String> races, List<Spot> leftToCallers, boolean harmful) {}

  /** Tell a line that has a race from the other keys of harms. */
  record Raced(String line) {}

  final boolean byLine;
  final boolean toleratesCauses;
  final Predicate<Site> wanted;
  private final Map<Object, List<Turn>> situations = new ConcurrentHashMap<>();
  private final Map<Object, List<Turn>> swaps = new ConcurrentHashMap<>();
  private final Map<Object, List<Turn>> harms = new ConcurrentHashMap<>();
  private final Map<Object, List<Turn>> leftToCallers = new ConcurrentHashMap<>();
  private final List<Turn> kept = new CopyOnWriteArrayList<>();
  private volatile int batch;

  /**
   * Start with nothing tried.
   *
   * @param byLine whether one test's search may stand for another's at all
   * @param toleratesCauses whether a cause may pass, so that no other must hide behind it
   * @param wanted whether a finding at a site is reported
   */
  public SuiteMemory(boolean byLine, boolean toleratesCauses, Predicate<Site> wanted) {
    this.toleratesCauses = toleratesCauses;
    this.byLine = byLine;
    this.wanted = wanted;
  }

  /** Learn that every search so far has ended. */
  public synchronized void endBatch() {
    batch++;
  }

  /** Say whether one test's search may stand for another's at all. */
  public boolean goesByLine() {
    return byLine;
  }

  /** Say whether another caller of a site's line may handle a link in another way. */
  public boolean isLeftToCaller(Site site) {
    return !byLine || isKnownOf(leftToCallers.get(site.place()), site);
  }

  /** Say whether a site's line has a confirmed race that fails the run. */
  public boolean hasRace(Site site) {
    return isKnownOf(harms.get(new Raced(site.place())), site);
  }

  private boolean isKnownOf(@Nullable List<Turn> turns, Site site) {
    return turns != null
        && turns.stream().anyMatch(turn -> turn.batch < batch || turn.lines.contains(site.place()));
  }

  /**
   * Begin the search of one episode: all of it, or only its first swaps.
   *
   * @param lines the {@link Site#place} of each site that its test is known to reach in it
   */
  public Turn turn(boolean onlySwaps, Set<String> lines) {
    return new Turn(onlySwaps, lines);
  }

  /** Take in a search of an earlier run. Later ones repeat its situations, which are not stored. */
  public Turn restore(Shown shown) {
    Turn turn = new Turn(false, Set.of());
    shown
        .races()
        .forEach(
            (line, id) -> turn.harms.put(new Raced(line), new KnownHarms.Known(id, false, false)));
    turn.spots.addAll(shown.leftToCallers());
    turn.harmful = shown.harmful();
    turn.publish();
    return turn;
  }

  /** Hold what the search of one episode adds, and which others it has relied on. */
  public final class Turn {
    final boolean onlySwaps;
    final Set<Spot> leftToCallers = new HashSet<>();
    boolean putOff;
    private final int batch = SuiteMemory.this.batch;
    private final Set<String> lines;
    private final List<Tried> searches = new ArrayList<>();
    private final Set<Turn> reliedOn = new LinkedHashSet<>();
    private final Map<Object, KnownHarms.Known> harms = new HashMap<>();
    private final Set<Spot> spots = new HashSet<>();
    private boolean harmful;

    private Turn(boolean onlySwaps, Set<String> lines) {
      this.onlySwaps = onlySwaps;
      this.lines = lines;
      seenIn(kept).forEach(other -> leftToCallers.addAll(other.spots));
    }

    SuiteMemory suite() {
      return SuiteMemory.this;
    }

    private Stream<Turn> seenIn(@Nullable List<Turn> turns) {
      return turns == null
          ? Stream.empty()
          : turns.stream()
              .filter(other -> other.batch < batch || !Collections.disjoint(lines, other.lines));
    }

    private boolean reliesOnOneOf(Stream<Turn> others) {
      Optional<Turn> first = others.findFirst();
      first.ifPresent(reliedOn::add);
      return first.isPresent();
    }

    boolean othersTried(Object situation) {
      return reliesOnOneOf(seenIn(situations.get(situation)));
    }

    boolean othersSwapped(Object place) {
      return reliesOnOneOf(seenIn(swaps.get(place)));
    }

    boolean othersKnowHarm() {
      return reliesOnOneOf(seenIn(kept).filter(other -> other.harmful));
    }

    List<KnownHarms.Known> othersHarmsAt(Object use) {
      List<Turn> others = seenIn(SuiteMemory.this.harms.get(use)).toList();
      reliedOn.addAll(others);
      return others.stream().map(other -> requireNonNull(other.harms.get(use))).toList();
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

    /**
     * Let later searches rely on what this one has reported. If it ended before it could replay a
     * finding, they must show its harms for themselves.
     */
    public void keep(ScenarioReport report) {
      Set<String> ids =
          report.findings().stream().anyMatch(each -> each.caveats().contains(NOT_REPLAYED))
              ? Set.of()
              : report.findings().stream().map(Finding::id).collect(toSet());
      for (Tried tried : searches) {
        spots.addAll(tried.leftToCallers);
        tried.harms.forEach(
            (use, known) -> {
              if (ids.contains(known.cause())) {
                harms.merge(use, known, KnownHarms.Known::and);
              }
            });
        if (report.reasons().isEmpty()) {
          addTo(swaps, tried.swaps);
          addTo(situations, putOff ? Set.of() : tried.situations);
        }
      }
      searches.clear();
      harmful = !harms.isEmpty();
      publish();
    }

    private void publish() {
      addTo(SuiteMemory.this.harms, harms.keySet());
      addTo(SuiteMemory.this.leftToCallers, spots.stream().map(Spot::line).toList());
      kept.add(this);
    }

    private void addTo(Map<Object, List<Turn>> index, Collection<?> keys) {
      keys.forEach(
          key -> index.computeIfAbsent(key, unused -> new CopyOnWriteArrayList<>()).add(this));
    }

    /** List the searches for whose sake it left something out. */
    public Set<Turn> reliedOn() {
      return Set.copyOf(reliedOn);
    }

    public Shown shown() {
      Map<String, String> races = new TreeMap<>();
      harms.forEach(
          (use, known) -> {
            if (use instanceof Raced raced) {
              races.put(raced.line(), requireNonNull(known.cause()));
            }
          });
      return new Shown(races, List.copyOf(spots), harmful);
    }
  }
}
