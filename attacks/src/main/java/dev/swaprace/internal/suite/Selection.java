package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.SiteReach;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.suite.TestLog;
import dev.swaprace.internal.targets.suite.Way;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Choose the cheapest few episodes that reach each line in each of its ways, and others in the
 * place of those that do not serve.
 */
final class Selection {
  private static final String REUSED =
      "An earlier run raced it, and nothing that its test reads has changed.";
  private static final int TRIES = 3;
  private static final int TRIES_FOR_A_LINE = 8;
  private static final int DEARER = 3;

  /** Name the rounds of a suite's search. Each ends before the next begins. */
  enum Round {
    /** Each line gets one swap after each of its checks. */
    FIRST_SWAPS,
    /** Each line gets a whole search. */
    LINES,
    /** So does each other way in which tests reach it. */
    WAYS,
    /** And each of its callers, if it leaves to them what becomes of a link. */
    CALLERS
  }

  /** Hold some sites of which one is to be raced. */
  private static final class Need {
    final Round round;
    final Object key;
    final Set<String> sites = new LinkedHashSet<>();
    final Set<Candidate> candidates = new LinkedHashSet<>();

    /** Those that together make it needless, unless one of them cannot be met. */
    final Set<Need> standIns = new LinkedHashSet<>();

    int tries;

    /** What became of the site that has met it. */
    SiteOutcomes.@Nullable Outcome met;

    Need(Round round, Object key) {
      this.key = key;
      this.round = round;
    }
  }

  private record WayTo(String place, Way way) {}

  /** Say why a test is not used. */
  private record Unfit(Suite.State state, boolean isListed, String reason) {
    static final Unfit SKIPPED =
        new Unfit(Suite.State.NOT_RACED, false, "It is skipped. Let it run.");
    static final Unfit EXCLUDED =
        new Unfit(Suite.State.LEFT_OUT, true, "The option exclude names it.");

    Unfit(String reason) {
      this(Suite.State.NOT_RACED, true, reason);
    }
  }

  private final Survey survey;
  private final SuiteMemory memory;
  private final Map<Round, Map<Object, Need>> needs = new EnumMap<>(Round.class);
  private final Map<String, Set<Need>> waysOfSite = new HashMap<>();
  private final Map<String, Ways> waysOfLine = new HashMap<>();
  private final Set<Candidate> started = new HashSet<>();
  private final Set<String> linesTried = new HashSet<>();
  private final Map<Candidate, Set<Need>> serves = new HashMap<>();
  private final Set<Candidate> tried = new HashSet<>();
  private final Set<Candidate> unfinished = new HashSet<>();
  private final Set<String> exposed = new HashSet<>();
  private final Map<String, SiteOutcomes.Outcome> outcomes = new HashMap<>();
  private final Set<EpisodeSearch.Result> reused =
      Collections.newSetFromMap(new IdentityHashMap<>());
  private final boolean attacksTmp;
  private final Map<String, Unfit> setAside = new TreeMap<>();

  Selection(Survey survey, Predicate<String> wanted, SuiteMemory memory, boolean attacksTmp) {
    this.survey = survey;
    this.memory = memory;
    this.attacksTmp = attacksTmp;
    Stream.of(Round.values()).forEach(round -> needs.put(round, new LinkedHashMap<>()));
    List<Candidate> all = new ArrayList<>();
    for (TestCase test : survey.tests()) {
      TestLog log = survey.log(test);
      Unfit unfit = whyUnfit(survey, test, log);
      if (unfit != null
          && (!log.visits.isEmpty() || log.outcomes.contains(TestCase.Outcome.FAILED))) {
        setAside.put(test.name(), unfit);
      }
      log.visits.keySet().forEach(episode -> all.add(new Candidate(test, episode, log)));
    }
    all.sort(Candidate.CHEAPEST);
    learnWays(all, wanted);
    all.forEach(candidate -> exposed.addAll(candidate.visit.exposed));
    for (Candidate candidate : all) {
      sitesOf(candidate, wanted).forEach(site -> offer(candidate, site));
    }
    linkStandIns();
  }

  /** A look that guards nothing is not worth the runs of a bulk test. */
  private Stream<String> sitesOf(Candidate candidate, Predicate<String> wanted) {
    return candidate.visit.ways.keySet().stream()
        .filter(wanted)
        .filter(site -> survey.needsRacing(site) || !candidate.isBulk() || !memory.goesByLine());
  }

  /** The order goes by little that a clock says, so that a second run needs the same ways. */
  private void learnWays(List<Candidate> all, Predicate<String> wanted) {
    Map<String, List<Ways.Reach>> reaches = new HashMap<>();
    for (Candidate candidate : all.stream().sorted(Candidate.SIMPLEST).toList()) {
      if (!setAside.containsKey(candidate.test.name())) {
        sitesOf(candidate, wanted)
            .forEach(
                site ->
                    reaches
                        .computeIfAbsent(siteOf(site).place(), unused -> new ArrayList<>())
                        .addAll(candidate.reaches(site)));
      }
    }
    reaches.forEach((place, each) -> waysOfLine.put(place, new Ways(each)));
  }

  private void offer(Candidate candidate, String site) {
    boolean needsRacing = survey.needsRacing(site);
    String place = siteOf(site).place();
    if (canMeet(candidate, site)) {
      offer(candidate, site, Round.CALLERS, site);
      if (needsRacing) {
        offer(candidate, site, Round.LINES, lineOf(site));
      }
    }
    if (setAside.containsKey(candidate.test.name())) {
      return;
    }
    Ways ways = requireNonNull(waysOfLine.get(place));
    for (Ways.Reach reach : candidate.reaches(site)) {
      Way way = reach.way();
      WayTo key = new WayTo(place, way);
      waysOfSite
          .computeIfAbsent(site, unused -> new LinkedHashSet<>())
          .add(needOf(site, Round.WAYS, key));
      if (reach.depth() >= ways.depthFor(way)) {
        offer(candidate, site, Round.WAYS, key);
      }
      if (needsRacing
          && canMeet(candidate, site)
          && ways.standInsOf(way).isEmpty()
          && reach.depth() >= ways.depthFor(way.guards())) {
        offer(candidate, site, Round.FIRST_SWAPS, List.of(place, way.guards()));
      }
    }
  }

  private void linkStandIns() {
    needs(Round.WAYS)
        .forEach(
            (key, need) -> {
              WayTo to = (WayTo) key;
              requireNonNull(waysOfLine.get(to.place())).standInsOf(to.way()).stream()
                  .map(way -> requireNonNull(needs(Round.WAYS).get(new WayTo(to.place(), way))))
                  .forEach(need.standIns::add);
            });
  }

  private Site siteOf(String key) {
    return requireNonNull(survey.sites().get(key));
  }

  private String lineOf(String site) {
    return survey.lineOf(siteOf(site));
  }

  private static @Nullable Unfit whyUnfit(Survey survey, TestCase test, TestLog log) {
    if (!log.outcomes.contains(TestCase.Outcome.PASSED)) {
      return log.wasSkipped() ? Unfit.SKIPPED : new Unfit("It fails by itself. Make it pass.");
    }
    if (log.outcomes.contains(TestCase.Outcome.FAILED)) {
      return new Unfit(
          "It is flaky: it both failed and passed in the suite's own run. Make it pass each time.");
    }
    return survey.code().excludes(test) ? Unfit.EXCLUDED : null;
  }

  /** Where a site also works on a user's files, its work on temp files of its own proves little. */
  private boolean canMeet(Candidate candidate, String site) {
    return candidate.visit.exposed.contains(site) || !exposed.contains(site);
  }

  private Need needOf(String site, Round round, Object key) {
    Need need = needs(round).computeIfAbsent(key, unused -> new Need(round, key));
    need.sites.add(site);
    return need;
  }

  private void offer(Candidate candidate, String site, Round round, Object key) {
    Need need = needOf(site, round, key);
    need.candidates.add(candidate);
    serves.computeIfAbsent(candidate, unused -> new LinkedHashSet<>()).add(need);
  }

  /** Give the next episodes of a round; none at its end. */
  synchronized List<Candidate> next(Round round) {
    return cheapest(round, (need, each) -> mayTry(need, each) && mayEndSooner(need, each));
  }

  private boolean mayTry(Need need, Candidate candidate) {
    return need.tries < (need.round == Round.LINES ? TRIES_FOR_A_LINE : TRIES)
        && !tried.contains(candidate)
        && !setAside.containsKey(candidate.test.name())
        && !(need.round == Round.FIRST_SWAPS && started.contains(candidate))
        && !(need.round == Round.CALLERS && isTooBulky(candidate))
        && !canWait(need, candidate);
  }

  /** A bulk or a stress test would take the whole budget for one more caller of a line. */
  private boolean isTooBulky(Candidate candidate) {
    return memory.goesByLine() && (candidate.isBulk() || candidate.hammers);
  }

  private boolean needsOwnSearch(String site) {
    return memory.isLeftToCaller(siteOf(site))
        && Optional.ofNullable(needs(Round.CALLERS).get(site))
            .filter(need -> need.candidates.stream().allMatch(this::isTooBulky))
            .isEmpty();
  }

  /** Once a line has had a swap, a slow test need not pay for its clean runs in two rounds. */
  private boolean canWait(Need need, Candidate candidate) {
    return need.round == Round.FIRST_SWAPS
        && candidate.isSlow()
        && linesTried.contains(lineOf(need.sites.iterator().next()));
  }

  /**
   * Where a cheaper episode was too long, a dearer one would be too. But one that finds the files
   * in another state may not wait where that did, as for a lock, and a line is worth a few such
   * tries.
   */
  private boolean mayEndSooner(Need need, Candidate candidate) {
    List<Candidate> tooLong =
        need.candidates.stream()
            .takeWhile(cheaper -> !cheaper.equals(candidate))
            .filter(unfinished::contains)
            .toList();
    return tooLong.isEmpty()
        || (need.round == Round.LINES
            && tooLong.size() < TRIES
            && tooLong.stream()
                .allMatch(
                    other ->
                        Collections.disjoint(
                            other.kindsFound(need.sites), candidate.kindsFound(need.sites))));
  }

  /** Give those that ran out of time, and that no others have made up for. */
  synchronized List<Candidate> unfinished(Round round) {
    return cheapest(round, (need, each) -> round != Round.FIRST_SWAPS && unfinished.contains(each));
  }

  /** Say whether nothing is left to race. */
  synchronized boolean isDone() {
    return Stream.of(Round.LINES, Round.WAYS, Round.CALLERS)
        .allMatch(round -> next(round).isEmpty() && unfinished(round).isEmpty());
  }

  /** Count the lines that have had their first swap, those that are done, and all. */
  synchronized Progress.Lines lines() {
    Set<Object> lines = needs(Round.LINES).keySet();
    List<Need> all =
        needs.values().stream()
            .flatMap(round -> round.values().stream())
            .filter(this::counts)
            .toList();
    List<Need> open = all.stream().filter(need -> need.met == null && mayBeMet(need)).toList();
    Set<String> busy =
        open.stream().map(need -> lineOf(need.sites.iterator().next())).collect(toSet());
    return new Progress.Lines(
        (int) lines.stream().filter(linesTried::contains).count(),
        (int) lines.stream().filter(line -> !busy.contains(line)).count(),
        lines.size(),
        1 - (double) open.size() / Math.max(1, all.size()));
  }

  /**
   * Count the sites that were not searched by themselves, since other callers of their lines were.
   */
  synchronized long represented() {
    return waysOfSite.keySet().stream()
        .filter(
            site ->
                survey.needsRacing(site)
                    && !outcomes.containsKey(site)
                    && byOtherCallers(site).isPresent())
        .count();
  }

  private Map<Object, Need> needs(Round round) {
    return requireNonNull(needs.get(round));
  }

  /** No other way to a line that has a race could show another cause there. */
  private boolean counts(Need need) {
    Site site = siteOf(need.sites.iterator().next());
    return need.round == Round.LINES
        || (!memory.hasRace(site)
            && (need.round != Round.CALLERS || memory.isLeftToCaller(site))
            && !isStoodFor(need));
  }

  private boolean isStoodFor(Need need) {
    return !need.standIns.isEmpty()
        && need.standIns.stream().allMatch(other -> other.met != null || mayBeMet(other));
  }

  private boolean mayBeMet(Need need) {
    return need.candidates.stream()
        .filter(each -> !setAside.containsKey(each.test.name()))
        .anyMatch(each -> unfinished.contains(each) || mayTry(need, each));
  }

  private boolean isOpen(Need need) {
    return need.met == null && counts(need);
  }

  private List<Candidate> cheapest(Round which, BiPredicate<Need, Candidate> open) {
    List<Candidate> round = new ArrayList<>();
    Map<Need, Long> served = new HashMap<>();
    List<Need> dearestFirst =
        new ArrayList<>(needs(which).values().stream().filter(this::isOpen).toList());
    Collections.reverse(dearestFirst);
    for (Need need : dearestFirst) {
      need.candidates.stream()
          .filter(each -> !setAside.containsKey(each.test.name()) && open.test(need, each))
          .findFirst()
          // A dear episode may serve the others too, but they must not wait for one that never
          // ends.
          .filter(each -> served.getOrDefault(need, Long.MAX_VALUE) > DEARER * each.cost())
          .ifPresent(
              chosen -> {
                round.add(chosen);
                requireNonNull(serves.get(chosen))
                    .forEach(its -> served.merge(its, chosen.cost(), Math::min));
              });
    }
    round.sort(
        Comparator.comparing(Candidate::isDear)
            .thenComparing(each -> each.test.runner())
            .thenComparing(Candidate.CHEAPEST));
    return round;
  }

  /** Say whether an episode that was chosen is still worth its search. */
  synchronized boolean isNeeded(Candidate candidate, Round round) {
    return !setAside.containsKey(candidate.test.name())
        && requireNonNull(serves.get(candidate)).stream()
            .anyMatch(need -> need.round == round && isOpen(need) && !canWait(need, candidate));
  }

  /** List the episodes that could be searched. */
  synchronized List<Candidate> candidates() {
    return serves.keySet().stream()
        .filter(each -> !setAside.containsKey(each.test.name()))
        .toList();
  }

  /** Learn that the result which is entered next comes from an earlier run. */
  synchronized void reuse(EpisodeSearch.Result result) {
    reused.add(result);
  }

  /** Count the lines that an earlier run has raced, and this one has not. */
  synchronized long reusedLines() {
    return needs(Round.LINES).values().stream()
        .filter(need -> need.met != null && need.met.reason().equals(REUSED))
        .count();
  }

  /** Learn what came of an episode's search, and give what it has covered for {@link #restore}. */
  synchronized Map<String, Suite.State> enter(Candidate candidate, EpisodeSearch.Result result) {
    if (result.end() == EpisodeSearch.End.WHOLE || result.end() == EpisodeSearch.End.STARTED) {
      result.seen().stream()
          .filter(survey.sites()::containsKey)
          .forEach(site -> linesTried.add(lineOf(site)));
    }
    if (result.end() == EpisodeSearch.End.STARTED) {
      return enterFirstSwaps(candidate, result);
    }
    Map<String, Suite.State> proof = new HashMap<>();
    tried.add(candidate);
    unfinished.remove(candidate);
    if (result.end() == EpisodeSearch.End.OUT_OF_TIME) {
      unfinished.add(candidate);
    }
    if (result.end() == EpisodeSearch.End.SET_ASIDE) {
      setAside.put(candidate.test.name(), new Unfit(result.reason()));
    }
    Set<String> reached = new HashSet<>(candidate.visit.ways.keySet());
    reached.addAll(result.seen());
    Map<String, SiteOutcomes.Outcome> covered = new HashMap<>();
    for (String site : reached) {
      SiteOutcomes.Outcome outcome = outcome(candidate, result, site);
      if (outcome.state() != Suite.State.NOT_RACED) {
        covered.put(site, outcome);
      }
      boolean counts =
          candidate.visit.ways.containsKey(site)
              ? canMeet(candidate, site)
              : outcome.state() == Suite.State.RACED && !exposed.contains(site);
      if (counts) {
        enterSite(site, outcome);
        if (covered.containsKey(site)) {
          proof.put(digestOf(site), outcome.state());
        }
      }
    }
    for (Need need : requireNonNull(serves.get(candidate))) {
      need.sites.stream()
          .filter(
              site ->
                  covered.containsKey(site)
                      && (need.round != Round.WAYS || reachesInItsWay(candidate, site, need)))
          .findFirst()
          .map(covered::get)
          .ifPresent(outcome -> meet(need, outcome, proof));
      need.tries += result.end() == EpisodeSearch.End.OUT_OF_TIME ? 0 : 1;
    }
    return proof;
  }

  private void enterSite(String site, SiteOutcomes.Outcome outcome) {
    outcomes.merge(site, outcome, (earlier, later) -> supersedes(later, earlier) ? later : earlier);
  }

  private void meet(Need need, SiteOutcomes.Outcome outcome, Map<String, Suite.State> proof) {
    need.met = Objects.requireNonNullElse(need.met, outcome);
    proof.put(digestOf(need), outcome.state());
  }

  /** A new test may ask more of a site or a way: a user's file, or a deeper path. */
  private String digestOf(String site) {
    return Text.digest(12, site + exposed.contains(site));
  }

  private String digestOf(Need need) {
    return Text.digest(
        12,
        need.round.name(),
        need.key.toString(),
        need.key instanceof WayTo to
            ? "" + requireNonNull(waysOfLine.get(to.place())).depthFor(to.way())
            : "",
        "" + !Collections.disjoint(need.sites, exposed));
  }

  /** Learn what an earlier run has covered with an episode that this one lacks. */
  synchronized void restore(String test, HistoryFile.Proof proof, Set<String> seen) {
    if (proof.covered().isEmpty()) {
      return;
    }
    proof.reached().forEach(site -> linesTried.add(lineOf(site)));
    Function<String, Optional<SiteOutcomes.Outcome>> earlier =
        digest ->
            Optional.ofNullable(proof.covered().get(digest))
                .map(state -> new SiteOutcomes.Outcome(state, test, reasonFor(state, true)));
    for (String site : seen) {
      earlier.apply(digestOf(site)).ifPresent(outcome -> enterSite(site, outcome));
    }
    needs.values().stream()
        .flatMap(round -> round.values().stream())
        .filter(need -> need.met == null)
        .forEach(need -> need.met = earlier.apply(digestOf(need)).orElse(null));
  }

  private boolean reachesInItsWay(Candidate candidate, String site, Need need) {
    String place = siteOf(site).place();
    return candidate.reaches(site).stream()
        .anyMatch(reach -> need.key.equals(new WayTo(place, reach.way())));
  }

  private Map<String, Suite.State> enterFirstSwaps(
      Candidate candidate, EpisodeSearch.Result result) {
    Map<String, Suite.State> proof = new HashMap<>();
    started.add(candidate);
    for (Need need : requireNonNull(serves.get(candidate))) {
      if (need.round == Round.FIRST_SWAPS) {
        need.tries++;
        if (!Collections.disjoint(need.sites, result.seen())) {
          meet(need, notRaced(candidate, Unraced.ONLY_SWAPS), proof);
        }
      }
    }
    return proof;
  }

  private static boolean supersedes(SiteOutcomes.Outcome later, SiteOutcomes.Outcome earlier) {
    return earlier.state() != Suite.State.RACED
        && (later.state() == Suite.State.RACED
            || (earlier.state() == Suite.State.NOT_RACED
                && (later.state() != Suite.State.NOT_RACED
                    || later.test().equals(earlier.test()))));
  }

  private SiteOutcomes.Outcome outcome(
      Candidate candidate, EpisodeSearch.Result result, String site) {
    SiteReach reach = result.end() == EpisodeSearch.End.WHOLE ? result.sites().get(site) : null;
    String test = candidate.test.name();
    Suite.State state;
    if (reach == SiteReach.IN_REACH) {
      state = Suite.State.RACED;
    } else if (reach == SiteReach.PROTECTED) {
      state = Suite.State.PRIVATE;
    } else if (reach != null && !attacksTmp && !candidate.visit.exposed.contains(site)) {
      state = Suite.State.LEFT_OUT;
    } else {
      return notRaced(candidate, Unraced.after(candidate, result, site));
    }
    return new SiteOutcomes.Outcome(state, test, reasonFor(state, reused.contains(result)));
  }

  private static String reasonFor(Suite.State state, boolean isReused) {
    return switch (state) {
      case RACED -> isReused ? REUSED : "";
      case PRIVATE -> "It works only on entries that the attacker cannot change.";
      case LEFT_OUT -> "The option no-tmp leaves it out.";
      default -> Unraced.ONLY_SWAPS;
    };
  }

  /** Say what became of a site that was wanted, unless it is in no episode. */
  synchronized Optional<SiteOutcomes.Outcome> outcome(String site) {
    Optional<SiteOutcomes.Outcome> own = Optional.ofNullable(outcomes.get(site));
    return own.filter(outcome -> outcome.state() != Suite.State.NOT_RACED)
        .or(() -> byOtherCallers(site))
        .or(() -> own)
        .or(() -> Optional.ofNullable(needs(Round.CALLERS).get(site)).map(this::untried));
  }

  /**
   * A site needs no search of its own if its line was raced in each of the site's ways, or has a
   * race.
   */
  private Optional<SiteOutcomes.Outcome> byOtherCallers(String site) {
    if (memory.hasRace(siteOf(site))) {
      return Optional.ofNullable(needs(Round.LINES).get(lineOf(site))).map(line -> line.met);
    }
    List<Need> ways =
        waysOfSite.getOrDefault(site, Set.of()).stream()
            .flatMap(
                way ->
                    way.met == null && !way.standIns.isEmpty()
                        ? way.standIns.stream()
                        : Stream.of(way))
            .toList();
    return needsOwnSearch(site) || ways.stream().anyMatch(need -> need.met == null)
        ? Optional.empty()
        : ways.stream()
            .map(need -> requireNonNull(need.met))
            .min(Comparator.comparing(SiteOutcomes.Outcome::state));
  }

  /** List the sites that an episode's search stands for. */
  synchronized List<Site> standsFor(Candidate candidate) {
    return Stream.concat(
            candidate.visit.ways.keySet().stream(),
            requireNonNull(serves.get(candidate)).stream()
                .filter(need -> need.round == Round.WAYS)
                .flatMap(need -> need.sites.stream()))
        .distinct()
        .map(survey.sites()::get)
        .filter(Objects::nonNull)
        .toList();
  }

  private SiteOutcomes.Outcome untried(Need need) {
    Candidate best =
        Collections.min(
            need.candidates,
            Comparator.comparing((Candidate each) -> setAside.containsKey(each.test.name()))
                .thenComparing(each -> Unfit.EXCLUDED.equals(setAside.get(each.test.name()))));
    Unfit unfit = setAside.get(best.test.name());
    if (unfit == null) {
      return notRaced(best, started.contains(best) ? Unraced.ONLY_SWAPS : Unraced.NO_TURN);
    }
    return unfit.state() == Suite.State.LEFT_OUT
        ? new SiteOutcomes.Outcome(
            Suite.State.LEFT_OUT, best.test.name(), "The option exclude leaves out its tests.")
        : notRaced(best, Unraced.setAside(best, unfit.reason()));
  }

  private static SiteOutcomes.Outcome notRaced(Candidate candidate, String reason) {
    return new SiteOutcomes.Outcome(
        Suite.State.NOT_RACED, candidate.isNoTests() ? "" : candidate.test.name(), reason);
  }

  synchronized List<Suite.SetAside> setAside() {
    return setAside.entrySet().stream()
        .filter(test -> test.getValue().isListed())
        .map(test -> new Suite.SetAside(test.getKey(), test.getValue().reason()))
        .toList();
  }
}
