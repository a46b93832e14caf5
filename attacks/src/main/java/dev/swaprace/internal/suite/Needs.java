package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.system.text.Text;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.suite.TestLog;
import dev.swaprace.internal.targets.suite.Way;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** List what each round has to race, with the episodes that could serve. */
final class Needs {
  private record WayTo(String place, Way way) {}

  /** Tell apart the callers of a site whose stack starts at a callback or a thread. */
  private record ForCaller(String site, String caller) {}

  private final Survey survey;
  private final Predicate<String> wanted;
  private final boolean byLine;
  private final UnfitTests unfit;
  private final Map<Round, Map<Object, Need>> byRound = new EnumMap<>(Round.class);
  private final Map<String, Set<Need>> waysOfSite = new HashMap<>();
  private final Map<String, Ways> waysOfLine = new HashMap<>();
  private final Map<Candidate, Set<Need>> serves = new HashMap<>();
  private final Set<String> exposed = new HashSet<>();

  /**
   * Take a test for the keys of the sites to race, and whether one caller may stand for another.
   */
  Needs(Survey survey, Predicate<String> wanted, boolean byLine, UnfitTests unfit) {
    this.survey = survey;
    this.wanted = wanted;
    this.byLine = byLine;
    this.unfit = unfit;
    Stream.of(Round.values()).forEach(round -> byRound.put(round, new LinkedHashMap<>()));
    List<Candidate> all = new ArrayList<>();
    for (TestCase test : survey.tests()) {
      TestLog log = survey.log(test);
      log.visits.keySet().forEach(episode -> all.add(new Candidate(test, episode, log)));
    }
    all.sort(Candidate.CHEAPEST);
    learnWays(all);
    all.forEach(candidate -> exposed.addAll(candidate.visit.exposed));
    for (Candidate candidate : all) {
      sitesOf(candidate).forEach(site -> offer(candidate, site));
    }
    linkStandIns();
  }

  /** A look that guards nothing is not worth the runs of a bulk test. */
  private Stream<String> sitesOf(Candidate candidate) {
    return candidate.visit.ways.keySet().stream()
        .filter(wanted)
        .filter(site -> survey.needsRacing(site) || !candidate.isBulk() || !byLine);
  }

  /** The order goes by little that a clock says, so that a second run needs the same ways. */
  private void learnWays(List<Candidate> all) {
    Map<String, List<Ways.Reach>> reaches = new HashMap<>();
    for (Candidate candidate : all.stream().sorted(Candidate.SIMPLEST).toList()) {
      if (!unfit.include(candidate)) {
        sitesOf(candidate)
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
      offer(candidate, needOf(site, Round.CALLERS, site));
      String lost = candidate.visit.lostCallers.get(site);
      if (lost != null) {
        offer(candidate, needOf(site, Round.CALLERS, new ForCaller(site, lost)));
      }
      if (needsRacing) {
        offer(candidate, needOf(site, Round.LINES, lineOf(site)));
      }
    }
    if (unfit.include(candidate)) {
      return;
    }
    Ways ways = requireNonNull(waysOfLine.get(place));
    for (Ways.Reach reach : candidate.reaches(site)) {
      Way way = reach.way();
      Need whole = needOf(site, Round.WAYS, new WayTo(place, way));
      whole.guards.addAll(way.guards());
      waysOfSite.computeIfAbsent(site, unused -> new LinkedHashSet<>()).add(whole);
      if (reach.depth() >= ways.depthFor(way)) {
        offer(candidate, whole);
      }
      if (needsRacing
          && canMeet(candidate, site)
          && ways.standInsOf(way).isEmpty()
          && reach.depth() >= ways.depthFor(way.guards())) {
        Need swap = needOf(site, Round.FIRST_SWAPS, List.of(place, way.guards()));
        swap.guards.addAll(way.guards());
        offer(candidate, swap);
      }
    }
  }

  private void offer(Candidate candidate, Need need) {
    need.candidates.add(candidate);
    serves.computeIfAbsent(candidate, unused -> new LinkedHashSet<>()).add(need);
  }

  private Need needOf(String site, Round round, Object key) {
    Need need =
        in(round).computeIfAbsent(key, unused -> new Need(round, key, siteOf(site), lineOf(site)));
    need.sites.add(site);
    return need;
  }

  private void linkStandIns() {
    for (Need need : of(Round.WAYS)) {
      WayTo to = (WayTo) need.key;
      requireNonNull(waysOfLine.get(to.place())).standInsOf(to.way()).stream()
          .map(way -> requireNonNull(in(Round.WAYS).get(new WayTo(to.place(), way))))
          .forEach(need.standIns::add);
    }
  }

  private Map<Object, Need> in(Round round) {
    return requireNonNull(byRound.get(round));
  }

  Site siteOf(String key) {
    return requireNonNull(survey.sites().get(key));
  }

  String lineOf(String site) {
    return survey.lineOf(siteOf(site));
  }

  Collection<Need> of(Round round) {
    return in(round).values();
  }

  Stream<Need> all() {
    return Stream.of(Round.values()).flatMap(round -> of(round).stream());
  }

  Optional<Need> ofLine(String line) {
    return Optional.ofNullable(in(Round.LINES).get(line));
  }

  Optional<Need> ofCaller(String site) {
    return Optional.ofNullable(in(Round.CALLERS).get(site));
  }

  /** List the ways in which tests that can run again reach a site. */
  Set<Need> waysTo(String site) {
    return waysOfSite.getOrDefault(site, Set.of());
  }

  Set<Candidate> candidates() {
    return serves.keySet();
  }

  Set<Need> servedBy(Candidate candidate) {
    return requireNonNull(serves.get(candidate));
  }

  /** Say whether any episode gives a site a user's file. */
  boolean isExposed(String site) {
    return exposed.contains(site);
  }

  /** Where a site also works on a user's files, its work on temp files of its own proves little. */
  boolean canMeet(Candidate candidate, String site) {
    return candidate.visit.exposed.contains(site) || !isExposed(site);
  }

  /** Say whether an episode reaches a site in the way that a need asks for, if it asks for one. */
  boolean reachesAsAsked(Candidate candidate, String site, Need need) {
    return !(need.key instanceof WayTo to)
        || candidate.reaches(site).stream().anyMatch(reach -> reach.way().equals(to.way()));
  }

  /** Say whether the order of a test's threads can decide that there is such a need. */
  boolean mayComeByChance(Need need) {
    return need.round == Round.FIRST_SWAPS
        || need.round == Round.WAYS
        || need.key instanceof ForCaller;
  }

  /** A bulk or a stress test would take the whole budget for one more caller of a line. */
  boolean isTooBulkyForACaller(Candidate candidate) {
    return byLine && (candidate.isBulk() || candidate.hammers);
  }

  /** A new test may ask more of a site or a way: a user's file, or a deeper path. */
  String digestOf(String site) {
    return Text.digest(12, site + isExposed(site));
  }

  String digestOf(Need need) {
    return Text.digest(
        12,
        need.round.name(),
        need.key.toString(),
        need.key instanceof WayTo to
            ? "" + requireNonNull(waysOfLine.get(to.place())).depthFor(to.way())
            : "",
        "" + !Collections.disjoint(need.sites, exposed));
  }
}
