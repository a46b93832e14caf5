package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.targets.suite.SiteReach;
import dev.swaprace.internal.targets.suite.Survey;
import dev.swaprace.internal.targets.suite.TestCase;
import dev.swaprace.internal.targets.suite.TestLog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Choose the cheapest few episodes that reach each line, and each of its sites in different ways,
 * and others in the place of those that do not serve.
 */
final class Selection {
  private static final int WAYS = 3;
  private static final int TRIES = 3;
  private static final int TRIES_FOR_A_LINE = 8;
  private static final int DEARER = 3;
  private static final String SKIPPED = "It is skipped. Let it run.";
  private static final String EXCLUDED = "The option exclude names it.";

  /** Every line comes before a second site of any, and every site before a second way. */
  enum Aim {
    LINES,
    SITES,
    WAYS
  }

  /** Hold some sites of which one is to be raced. */
  private static final class Need {
    final Aim aim;
    final Set<String> sites = new LinkedHashSet<>();
    final Set<Candidate> candidates = new LinkedHashSet<>();
    int tries;
    boolean met;

    Need(Aim aim) {
      this.aim = aim;
    }
  }

  private final Map<String, Need> lines = new LinkedHashMap<>();
  private final Map<String, Need> sites = new LinkedHashMap<>();
  private final List<Need> ways = new ArrayList<>();
  private final Map<Candidate, Set<Need>> serves = new HashMap<>();
  private final Set<Candidate> tried = new HashSet<>();
  private final Set<Candidate> unfinished = new HashSet<>();
  private final Set<String> exposed = new HashSet<>();
  private final Map<String, SiteOutcomes.Outcome> outcomes = new HashMap<>();
  private final boolean attacksTmp;
  private final Map<String, String> setAside = new TreeMap<>();

  Selection(Survey survey, Predicate<String> wanted, boolean attacksTmp) {
    this.attacksTmp = attacksTmp;
    List<Candidate> all = new ArrayList<>();
    for (TestCase test : survey.tests()) {
      TestLog log = survey.log(test);
      String unfit = whyUnfit(survey, test, log);
      if (unfit != null
          && (!log.visits.isEmpty() || log.outcomes.contains(TestCase.Outcome.FAILED))) {
        setAside.put(test.name(), unfit);
      }
      log.visits.keySet().forEach(episode -> all.add(new Candidate(test, episode, log)));
    }
    all.sort(Candidate.CHEAPEST);
    all.forEach(candidate -> exposed.addAll(candidate.visit.exposed));
    Map<String, Map<String, Need>> byWay = new HashMap<>();
    for (Candidate candidate : all) {
      candidate.visit.ways.forEach(
          (site, its) -> {
            if (!wanted.test(site)) {
              return;
            }
            if (canMeet(candidate, site)) {
              offer(candidate, site, sites.computeIfAbsent(site, unused -> new Need(Aim.SITES)));
              if (survey.needsRacing(site)) {
                String line = survey.lineOf(requireNonNull(survey.sites().get(site)));
                offer(candidate, site, lines.computeIfAbsent(line, unused -> new Need(Aim.LINES)));
              }
            }
            Map<String, Need> known = byWay.computeIfAbsent(site, unused -> new HashMap<>());
            for (String way :
                setAside.containsKey(candidate.test.name()) ? Set.<String>of() : its) {
              if (known.size() < WAYS && !known.containsKey(way)) {
                known.put(way, new Need(Aim.WAYS));
                ways.add(known.get(way));
              }
              Optional.ofNullable(known.get(way)).ifPresent(need -> offer(candidate, site, need));
            }
          });
    }
  }

  private static @Nullable String whyUnfit(Survey survey, TestCase test, TestLog log) {
    if (!log.outcomes.contains(TestCase.Outcome.PASSED)) {
      return log.outcomes.equals(Set.of(TestCase.Outcome.SKIPPED))
          ? SKIPPED
          : "It fails by itself. Make it pass.";
    }
    if (log.outcomes.contains(TestCase.Outcome.FAILED)) {
      return "It is flaky: it both failed and passed in the suite's own run. Make it pass each"
          + " time.";
    }
    return survey.code().excludes(test) ? EXCLUDED : null;
  }

  /** Where a site also works on a user's files, its work on temp files of its own proves little. */
  private boolean canMeet(Candidate candidate, String site) {
    return candidate.visit.exposed.contains(site) || !exposed.contains(site);
  }

  private void offer(Candidate candidate, String site, Need need) {
    need.sites.add(site);
    need.candidates.add(candidate);
    serves.computeIfAbsent(candidate, unused -> new LinkedHashSet<>()).add(need);
  }

  /**
   * Give the next episodes for the lines, their sites or those sites' further ways; none at the
   * end.
   */
  synchronized List<Candidate> next(Aim aim) {
    return cheapest(
        aim,
        (need, each) ->
            need.tries < (aim == Aim.LINES ? TRIES_FOR_A_LINE : TRIES)
                && !tried.contains(each)
                && mayEndSooner(need, each));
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
        || (need.aim == Aim.LINES
            && tooLong.size() < TRIES
            && tooLong.stream()
                .allMatch(
                    other ->
                        Collections.disjoint(
                            other.kindsFound(need.sites), candidate.kindsFound(need.sites))));
  }

  /** Give those that ran out of time, and that no others have made up for. */
  synchronized List<Candidate> unfinished(Aim aim) {
    return cheapest(aim, (need, each) -> unfinished.contains(each));
  }

  /** Say whether nothing is left to race. */
  synchronized boolean isDone() {
    return Stream.of(Aim.values())
        .allMatch(aim -> next(aim).isEmpty() && unfinished(aim).isEmpty());
  }

  private Collection<Need> needs(Aim aim) {
    return switch (aim) {
      case LINES -> lines.values();
      case SITES -> sites.values();
      case WAYS -> ways;
    };
  }

  private List<Candidate> cheapest(Aim aim, BiPredicate<Need, Candidate> open) {
    List<Candidate> round = new ArrayList<>();
    Map<Need, Long> served = new HashMap<>();
    List<Need> dearestFirst = new ArrayList<>(needs(aim));
    Collections.reverse(dearestFirst);
    for (Need need : dearestFirst) {
      need.candidates.stream()
          .filter(
              each -> !need.met && !setAside.containsKey(each.test.name()) && open.test(need, each))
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
  synchronized boolean isNeeded(Candidate candidate, Aim aim) {
    return !setAside.containsKey(candidate.test.name())
        && requireNonNull(serves.get(candidate)).stream()
            .anyMatch(need -> need.aim == aim && !need.met);
  }

  /** Learn what came of an episode's search. */
  synchronized void enter(Candidate candidate, EpisodeSearch.Result result) {
    tried.add(candidate);
    unfinished.remove(candidate);
    if (result.end() == EpisodeSearch.End.OUT_OF_TIME) {
      unfinished.add(candidate);
    }
    if (result.end() == EpisodeSearch.End.SET_ASIDE) {
      setAside.put(candidate.test.name(), result.reason());
    }
    Set<String> reached = new HashSet<>(candidate.visit.ways.keySet());
    reached.addAll(result.seen());
    Set<String> covered = new HashSet<>();
    for (String site : reached) {
      SiteOutcomes.Outcome outcome = outcome(candidate, result, site);
      if (outcome.state() != Suite.State.NOT_RACED) {
        covered.add(site);
      }
      boolean counts =
          candidate.visit.ways.containsKey(site)
              ? canMeet(candidate, site)
              : outcome.state() == Suite.State.RACED && !exposed.contains(site);
      if (counts) {
        outcomes.merge(
            site, outcome, (earlier, later) -> supersedes(later, earlier) ? later : earlier);
      }
    }
    for (Need need : requireNonNull(serves.get(candidate))) {
      need.met |= need.sites.stream().anyMatch(covered::contains);
      need.tries += result.end() == EpisodeSearch.End.OUT_OF_TIME ? 0 : 1;
    }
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
    if (reach == SiteReach.IN_REACH) {
      return new SiteOutcomes.Outcome(Suite.State.RACED, test, "");
    }
    if (reach == SiteReach.PROTECTED) {
      return new SiteOutcomes.Outcome(
          Suite.State.PRIVATE, test, "It works only on entries that the attacker cannot change.");
    }
    return reach != null && !attacksTmp && !candidate.visit.exposed.contains(site)
        ? new SiteOutcomes.Outcome(Suite.State.LEFT_OUT, test, "The option no-tmp leaves it out.")
        : notRaced(candidate, Unraced.after(candidate, result, site));
  }

  /** Say what became of a site that was wanted, unless it is in no episode. */
  synchronized Optional<SiteOutcomes.Outcome> outcome(String site) {
    return Optional.ofNullable(outcomes.get(site))
        .or(() -> Optional.ofNullable(sites.get(site)).map(this::untried));
  }

  private SiteOutcomes.Outcome untried(Need need) {
    Candidate best =
        Collections.min(
            need.candidates,
            Comparator.comparing((Candidate each) -> setAside.containsKey(each.test.name()))
                .thenComparing(each -> EXCLUDED.equals(setAside.get(each.test.name()))));
    String reason = setAside.get(best.test.name());
    return EXCLUDED.equals(reason)
        ? new SiteOutcomes.Outcome(
            Suite.State.LEFT_OUT, best.test.name(), "The option exclude leaves out its tests.")
        : notRaced(best, reason == null ? Unraced.NO_TURN : Unraced.setAside(best, reason));
  }

  private static SiteOutcomes.Outcome notRaced(Candidate candidate, String reason) {
    return new SiteOutcomes.Outcome(
        Suite.State.NOT_RACED, candidate.isNoTests() ? "" : candidate.test.name(), reason);
  }

  synchronized List<Suite.SetAside> setAside() {
    return setAside.entrySet().stream()
        .filter(test -> !test.getValue().equals(SKIPPED))
        .map(test -> new Suite.SetAside(test.getKey(), test.getValue()))
        .toList();
  }
}
