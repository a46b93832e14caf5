package dev.swaprace.internal.suite;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.SiteReach;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Know what the searches of this run and of earlier ones have proved of each site and need. */
final class Proofs {
  private static final String REUSED =
      "An earlier run raced it, and nothing that its test reads has changed.";

  private final Needs needs;
  private final SuiteMemory memory;
  private final boolean attacksTmp;
  private final Map<String, SiteOutcomes.Outcome> outcomes = new HashMap<>();

  Proofs(Needs needs, SuiteMemory memory, boolean attacksTmp) {
    this.needs = needs;
    this.memory = memory;
    this.attacksTmp = attacksTmp;
  }

  /** Learn what came of an episode's search, and give what it has covered for {@link #restore}. */
  Map<String, Suite.State> enter(
      Candidate candidate, EpisodeSearch.Result result, boolean isReused) {
    Map<String, Suite.State> proof = new HashMap<>();
    Set<String> reached = new HashSet<>(candidate.visit.ways.keySet());
    reached.addAll(result.seen());
    Map<String, SiteOutcomes.Outcome> covered = new HashMap<>();
    for (String site : reached) {
      SiteOutcomes.Outcome outcome = outcome(candidate, result, site, isReused);
      if (outcome.state() != Suite.State.NOT_RACED) {
        covered.put(site, outcome);
      }
      boolean counts =
          candidate.visit.ways.containsKey(site)
              ? needs.canMeet(candidate, site)
              : outcome.state() == Suite.State.RACED && !needs.isExposed(site);
      if (counts) {
        enterSite(site, outcome);
        if (covered.containsKey(site)) {
          proof.put(needs.digestOf(site), outcome.state());
        }
      }
    }
    for (Need need : needs.servedBy(candidate)) {
      need.sites.stream()
          .filter(site -> covered.containsKey(site) && needs.reachesAsAsked(candidate, site, need))
          .findFirst()
          .map(covered::get)
          .ifPresent(outcome -> meet(need, outcome, proof));
    }
    return proof;
  }

  /** Do the same for a search that has made only its first swaps. */
  Map<String, Suite.State> enterFirstSwaps(Candidate candidate, Set<String> seen) {
    Map<String, Suite.State> proof = new HashMap<>();
    for (Need need : needs.servedBy(candidate)) {
      if (need.round == Round.FIRST_SWAPS && !Collections.disjoint(need.sites, seen)) {
        meet(need, SiteOutcomes.Outcome.notRaced(candidate, Unraced.ONLY_SWAPS), proof);
      }
    }
    return proof;
  }

  /** Learn what an earlier run has covered with an episode that this one lacks. */
  void restore(String test, Map<String, Suite.State> covered, Set<String> seen) {
    Function<String, Optional<SiteOutcomes.Outcome>> earlier =
        digest ->
            Optional.ofNullable(covered.get(digest))
                .map(state -> new SiteOutcomes.Outcome(state, test, reasonFor(state, true)));
    for (String site : seen) {
      earlier.apply(needs.digestOf(site)).ifPresent(outcome -> enterSite(site, outcome));
    }
    needs
        .all()
        .filter(need -> need.met == null)
        .forEach(need -> need.met = earlier.apply(needs.digestOf(need)).orElse(null));
  }

  /**
   * Learn that an earlier run did all its work, and that all of it still holds. If a test that has
   * not changed then reaches a raced line in a way that is not met, either that run could not race
   * it, or it is the chance of the test's threads, which no number of runs would exhaust. Such a
   * way is worth a search only for a check that has not been raced there.
   */
  void settle(Predicate<TestCase> unchanged) {
    Map<String, Set<String>> racedGuards = new HashMap<>();
    needs.of(Round.WAYS).stream()
        .filter(way -> way.met != null)
        .forEach(
            way ->
                racedGuards
                    .computeIfAbsent(way.site.place(), unused -> new HashSet<>())
                    .addAll(way.guards));
    for (Need need : needs.all().filter(needs::mayComeByChance).toList()) {
      Optional<SiteOutcomes.Outcome> line = needs.ofLine(need.line).map(whole -> whole.met);
      if (need.met == null
          && line.isPresent()
          && racedGuards.getOrDefault(need.site.place(), Set.of()).containsAll(need.guards)
          && need.candidates.removeIf(each -> unchanged.test(each.test))
          && need.candidates.isEmpty()) {
        need.met = line.get();
      }
    }
  }

  private void enterSite(String site, SiteOutcomes.Outcome outcome) {
    outcomes.merge(site, outcome, (earlier, later) -> supersedes(later, earlier) ? later : earlier);
  }

  private void meet(Need need, SiteOutcomes.Outcome outcome, Map<String, Suite.State> proof) {
    need.met = Objects.requireNonNullElse(need.met, outcome);
    proof.put(needs.digestOf(need), outcome.state());
  }

  private static boolean supersedes(SiteOutcomes.Outcome later, SiteOutcomes.Outcome earlier) {
    return earlier.state() != Suite.State.RACED
        && (later.state() == Suite.State.RACED
            || (earlier.state() == Suite.State.NOT_RACED
                && (later.state() != Suite.State.NOT_RACED
                    || later.test().equals(earlier.test()))));
  }

  private SiteOutcomes.Outcome outcome(
      Candidate candidate, EpisodeSearch.Result result, String site, boolean isReused) {
    SiteReach reach = result.end() == EpisodeSearch.End.WHOLE ? result.sites().get(site) : null;
    Suite.State state;
    if (reach == SiteReach.IN_REACH) {
      state = Suite.State.RACED;
    } else if (reach == SiteReach.PROTECTED) {
      state = Suite.State.PRIVATE;
    } else if (reach != null && !attacksTmp && !candidate.visit.exposed.contains(site)) {
      state = Suite.State.LEFT_OUT;
    } else {
      return SiteOutcomes.Outcome.notRaced(candidate, Unraced.after(candidate, result, site));
    }
    return new SiteOutcomes.Outcome(state, candidate.test.name(), reasonFor(state, isReused));
  }

  private static String reasonFor(Suite.State state, boolean isReused) {
    return switch (state) {
      case RACED -> isReused ? REUSED : "";
      case PRIVATE -> "It works only on entries that the attacker cannot change.";
      case LEFT_OUT -> "The option no-tmp leaves it out.";
      default -> Unraced.ONLY_SWAPS;
    };
  }

  /** Say what became of a site, if it or another caller of its line has been searched. */
  Optional<SiteOutcomes.Outcome> of(String site) {
    Optional<SiteOutcomes.Outcome> own = Optional.ofNullable(outcomes.get(site));
    return own.filter(outcome -> outcome.state() != Suite.State.NOT_RACED)
        .or(() -> byOtherCallers(site))
        .or(() -> own);
  }

  /** Say whether a site was not searched by itself, since other callers of its line were. */
  boolean isRepresented(String site) {
    return !needs.waysTo(site).isEmpty()
        && !outcomes.containsKey(site)
        && byOtherCallers(site).isPresent();
  }

  /**
   * A site needs no search of its own if its line was raced in each of the site's ways, or has a
   * race.
   */
  private Optional<SiteOutcomes.Outcome> byOtherCallers(String site) {
    if (memory.hasRace(needs.siteOf(site))) {
      return needs.ofLine(needs.lineOf(site)).map(line -> line.met);
    }
    List<Need> ways =
        needs.waysTo(site).stream()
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

  private boolean needsOwnSearch(String site) {
    return memory.isLeftToCaller(needs.siteOf(site))
        && needs
            .ofCaller(site)
            .filter(need -> need.candidates.stream().allMatch(needs::isTooBulkyForACaller))
            .isEmpty();
  }

  /** Count the lines that an earlier run has raced, and this one has not. */
  long reusedLines() {
    return needs.of(Round.LINES).stream()
        .filter(need -> need.met != null && need.met.reason().equals(REUSED))
        .count();
  }
}
