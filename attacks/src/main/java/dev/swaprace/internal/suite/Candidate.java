package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.driver.KeptRuns;
import dev.swaprace.internal.model.report.Example;
import dev.swaprace.internal.run.sandbox.Inputs;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Episode;
import dev.swaprace.internal.targets.suite.EpisodeRun;
import dev.swaprace.internal.targets.suite.Polling;
import dev.swaprace.internal.targets.suite.Remains;
import dev.swaprace.internal.targets.suite.Span;
import dev.swaprace.internal.targets.suite.TestLog;
import dev.swaprace.model.Kind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Name one episode of one test, as a candidate for racing. */
final class Candidate {
  /** Tests that differ by less take the same time, so that chance does not choose among them. */
  private static final long QUICK_MILLIS = 250;

  private static final long LONG_MILLIS = 2000;
  private static final long DEAR = 30;
  private static final int CALLS_FOR_A_WAY = 10;
  private static final int BULK_CALLS = 1000;

  private static final Comparator<Candidate> BY_NAME =
      Comparator.comparing((Candidate each) -> each.test.id())
          .thenComparing(each -> each.episode.line())
          .thenComparingInt(each -> each.episode.occurrence());

  static final Comparator<Candidate> CHEAPEST =
      Comparator.comparing(Candidate::isUnsure)
          .thenComparing(each -> each.hammers)
          .thenComparing(Candidate::isLong)
          .thenComparingLong(Candidate::cost)
          .thenComparing(BY_NAME);

  static final Comparator<Candidate> SIMPLEST =
      Comparator.comparing(Candidate::isUnsure)
          .thenComparing(Candidate::isSlow)
          .thenComparingInt(each -> each.visit.calls)
          .thenComparing(BY_NAME);

  final TestCase test;
  final Episode episode;
  final TestLog.Visit visit;
  final Remains remains;
  final long millis;
  private final long millisForChoice;
  private final int callsOfTest;
  private final int ways;
  private final Polling polling;
  final boolean isKnownToPass;
  final boolean hammers;
  private final boolean isSampled;

  /** The runs of its searches so far. */
  final KeptRuns runs = new KeptRuns();

  /** What the runners that made those have read. */
  final Set<Inputs> read = ConcurrentHashMap.newKeySet();

  /** Whether its calls come only as its process ends, or need threads that a fork lacks. */
  volatile boolean runsToExit;

  /** Whether a search that is to go on has found more calls in a fresh runner. */
  volatile boolean needsFreshRunner;

  private final Set<String> sequels = ConcurrentHashMap.newKeySet();
  private final Set<String> sequelLines = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Span whenAlone;

  Candidate(TestCase test, Episode episode, TestLog log) {
    this.test = test;
    this.episode = episode;
    visit = requireNonNull(log.visits.get(episode));
    remains = log.remains;
    polling = log.polling;
    millis = log.millis;
    millisForChoice = log.millisForChoice();
    callsOfTest = log.calls();
    ways = visit.ways.values().stream().mapToInt(Map::size).sum();
    isKnownToPass = log.isOutcomeKnown;
    hammers = log.hammers();
    isSampled = log.isSampled;
  }

  private long slowness() {
    return 1 + millisForChoice / QUICK_MILLIS;
  }

  /** A loop adds no schedules to a search that goes by line, and only makes each run longer. */
  long cost() {
    return slowness() * Math.min(visit.calls, ways + visit.calls / CALLS_FOR_A_WAY);
  }

  /** Say whether it ran between tests, for a line in another file than its test's. */
  private boolean isUnsure() {
    return visit.adopted && !episode.source().equals(test.source());
  }

  /**
   * Say whether it ran after its test, for no line of any: that test only happened to be the last.
   */
  boolean isNoTests() {
    return visit.adopted && episode.line().isEmpty();
  }

  /** List what some of its sites found at their paths. */
  Set<Kind> kindsFound(Set<String> sites) {
    return sites.stream()
        .flatMap(site -> visit.kinds.getOrDefault(site, Set.of()).stream())
        .collect(toSet());
  }

  private Ways.Weight weight() {
    if (isSampled) {
      return Ways.Weight.SAMPLED;
    }
    if (hammers) {
      return Ways.Weight.STRESSED;
    }
    return isLong() || isBulk() ? Ways.Weight.HEAVY : Ways.Weight.LIGHT;
  }

  List<Ways.Reach> reaches(String site) {
    return visit.ways.getOrDefault(site, Map.of()).entrySet().stream()
        .map(
            way ->
                new Ways.Reach(
                    visit.leavesALinkAlone() ? way.getKey().heeded() : way.getKey(),
                    way.getValue(),
                    weight()))
        .toList();
  }

  boolean isSlow() {
    return slowness() > 2;
  }

  boolean isBulk() {
    return callsOfTest >= BULK_CALLS;
  }

  private boolean isLong() {
    return millisForChoice >= LONG_MILLIS;
  }

  boolean isDear() {
    return isSlow() || cost() > DEAR;
  }

  EpisodeRun.Wanted wanted() {
    return new EpisodeRun.Wanted(
        test,
        Objects.requireNonNullElse(whenAlone, new Span(episode.inItsTurn(), visit.pauses)),
        visit,
        remains,
        polling,
        sequels,
        sequelLines);
  }

  /** Learn where its calls come when its test runs alone, and say whether that was not known. */
  boolean moveTo(Span other) {
    boolean news = whenAlone == null;
    whenAlone = news ? other : whenAlone;
    return news;
  }

  Example.Test shown() {
    return shown(test, episode);
  }

  static Example.Test shown(TestCase test, Episode episode) {
    return new Example.Test(test.name(), test.id(), episode.line(), episode.occurrence());
  }
}
