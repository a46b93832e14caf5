package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.report.Suite;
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
 * Choose the cheapest few episodes that reach each site in different ways, and others in the place
 * of those that do not serve.
 */
final class Selection {
  private static final int WAYS = 3;
  private static final int TRIES = 3;
  private static final String OUT_OF_REACH =
      "It works only on entries that the attacker cannot change, such as a file directly in the"
          + " temp directory. Give it a directory that the test makes.";

  /** Every site comes before any second way. */
  enum Aim {
    SITES,
    WAYS
  }

  /** Hold a site that is to be raced, in one way or in any. */
  private static final class Need {
    final String site;
    final List<Candidate> candidates = new ArrayList<>();
    int tries;
    boolean met;

    Need(String site) {
      this.site = site;
    }
  }

  private final Map<String, Need> sites = new LinkedHashMap<>();
  private final List<Need> ways = new ArrayList<>();
  private final Map<Candidate, List<Need>> serves = new HashMap<>();
  private final Set<Candidate> tried = new HashSet<>();
  private final Set<Candidate> unfinished = new HashSet<>();
  private final Map<String, String> racedBy = new HashMap<>();
  private final Map<String, String> reasons = new HashMap<>();
  private final Map<String, String> setAside = new TreeMap<>();

  Selection(Survey survey, Predicate<String> wanted) {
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
    Map<String, Map<String, Need>> byWay = new HashMap<>();
    for (Candidate candidate : all) {
      candidate.visit.ways.forEach(
          (site, its) -> {
            if (!wanted.test(site)) {
              return;
            }
            offer(candidate, sites.computeIfAbsent(site, Need::new));
            Map<String, Need> known = byWay.computeIfAbsent(site, unused -> new HashMap<>());
            for (String way :
                setAside.containsKey(candidate.test.name()) ? Set.<String>of() : its) {
              if (known.size() < WAYS && !known.containsKey(way)) {
                known.put(way, new Need(site));
                ways.add(known.get(way));
              }
              Optional.ofNullable(known.get(way)).ifPresent(need -> offer(candidate, need));
            }
          });
    }
  }

  private static @Nullable String whyUnfit(Survey survey, TestCase test, TestLog log) {
    if (!log.outcomes.contains(TestCase.Outcome.PASSED)) {
      return log.outcomes.equals(Set.of(TestCase.Outcome.SKIPPED))
          ? "It is skipped."
          : "It fails by itself.";
    }
    if (log.outcomes.contains(TestCase.Outcome.FAILED)) {
      return "It is flaky: it both failed and passed in the suite's own run.";
    }
    return survey.code().excludes(test) ? "The option exclude names it." : null;
  }

  private void offer(Candidate candidate, Need need) {
    need.candidates.add(candidate);
    serves.computeIfAbsent(candidate, unused -> new ArrayList<>()).add(need);
  }

  /** Give the next episodes for the sites, or for their further ways; none at the end. */
  synchronized List<Candidate> next(Aim aim) {
    // Where the cheapest episode was too long, the others would be too.
    return cover(
        needs(aim).stream()
            .filter(need -> need.candidates.stream().noneMatch(unfinished::contains))
            .toList(),
        (need, each) -> need.tries < TRIES && !tried.contains(each));
  }

  /** Give those that ran out of time, and that no others have made up for. */
  synchronized List<Candidate> unfinished(Aim aim) {
    return cover(needs(aim), (need, each) -> unfinished.contains(each));
  }

  /** Say whether nothing is left to race. */
  synchronized boolean isDone() {
    return Stream.of(Aim.values())
        .allMatch(aim -> next(aim).isEmpty() && unfinished(aim).isEmpty());
  }

  private Collection<Need> needs(Aim aim) {
    return aim == Aim.SITES ? sites.values() : ways;
  }

  private List<Candidate> cover(Collection<Need> needs, BiPredicate<Need, Candidate> open) {
    List<Candidate> round = new ArrayList<>();
    Set<Need> served = new HashSet<>();
    // The dearest go first, since they may serve the others too.
    for (Need need : reversed(needs)) {
      if (!need.met && !served.contains(need)) {
        need.candidates.stream()
            .filter(each -> open.test(need, each) && !setAside.containsKey(each.test.name()))
            .findFirst()
            .ifPresent(
                chosen -> {
                  round.add(chosen);
                  served.addAll(requireNonNull(serves.get(chosen)));
                });
      }
    }
    round.sort(
        Comparator.comparing((Candidate each) -> each.slowness() > 2)
            .thenComparing(each -> each.test.runner())
            .thenComparing(Candidate.CHEAPEST));
    return round;
  }

  private static List<Need> reversed(Collection<Need> needs) {
    List<Need> list = new ArrayList<>(needs);
    Collections.reverse(list);
    return list;
  }

  synchronized boolean isSetAside(Candidate candidate) {
    return setAside.containsKey(candidate.test.name());
  }

  /** Learn what came of an episode's search. */
  synchronized void enter(Candidate candidate, EpisodeSearch.Result result) {
    tried.add(candidate);
    boolean again = unfinished.remove(candidate);
    if (result.end() == EpisodeSearch.End.OUT_OF_TIME) {
      unfinished.add(candidate);
    }
    if (result.end() == EpisodeSearch.End.SET_ASIDE) {
      setAside.put(candidate.test.name(), result.reason());
    }
    for (Need need : requireNonNull(serves.get(candidate))) {
      if (result.raced().contains(need.site)) {
        need.met = true;
        racedBy.putIfAbsent(need.site, candidate.test.name());
      } else {
        need.tries++;
        if (again) {
          reasons.remove(need.site);
        }
        reasons.putIfAbsent(
            need.site,
            result.end() == EpisodeSearch.End.SET_ASIDE
                ? whySetAside(candidate)
                : result.end() != EpisodeSearch.End.WHOLE
                    ? result.reason()
                    : result.seen().contains(need.site)
                        ? OUT_OF_REACH
                        : "Its test does not reach it when it runs alone.");
      }
    }
  }

  private String whySetAside(Candidate candidate) {
    return "Its test is set aside. " + setAside.get(candidate.test.name());
  }

  /** Say what became of a site that was wanted, unless no test reaches it in a temp directory. */
  synchronized Optional<Suite.Reached> outcome(Suite.Reached site) {
    Need need = sites.get(site.id());
    if (need == null) {
      return Optional.empty();
    }
    String raced = racedBy.get(site.id());
    Candidate first =
        need.candidates.stream().filter(tried::contains).findFirst().orElse(need.candidates.get(0));
    return Optional.of(
        raced != null
            ? new Suite.Reached(
                site.id(), site.label(), site.callers(), Suite.State.RACED, raced, "")
            : new Suite.Reached(
                site.id(),
                site.label(),
                site.callers(),
                Suite.State.NOT_RACED,
                first.test.name(),
                reasons.getOrDefault(
                    site.id(),
                    need.candidates.stream().allMatch(this::isSetAside)
                        ? whySetAside(first)
                        : "The run ended before its turn.")));
  }

  synchronized List<Suite.SetAside> setAside() {
    return setAside.entrySet().stream()
        .map(test -> new Suite.SetAside(test.getKey(), test.getValue()))
        .toList();
  }
}
