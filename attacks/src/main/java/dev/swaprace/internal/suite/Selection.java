package dev.swaprace.internal.suite;

import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.driver.Progress;
import dev.swaprace.internal.explore.SuiteMemory;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Suite;
import dev.swaprace.internal.targets.runner.TestCase;
import dev.swaprace.internal.targets.suite.Survey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Choose the cheapest few episodes that reach each line in each of its ways, and others in the
 * place of those that do not serve.
 */
final class Selection {
  private static final int TRIES = 3;
  private static final int TRIES_FOR_A_LINE = 8;
  private static final int DEARER = 3;

  private final Survey survey;
  private final SuiteMemory memory;
  private final UnfitTests unfit;
  private final Needs needs;
  private final Proofs proofs;
  private final Set<Candidate> started = new HashSet<>();
  private final Set<Candidate> tried = new HashSet<>();
  private final Set<Candidate> unfinished = new HashSet<>();
  private final Set<String> linesTried = new HashSet<>();

  Selection(Survey survey, Predicate<String> wanted, SuiteMemory memory, boolean attacksTmp) {
    this.survey = survey;
    this.memory = memory;
    unfit = new UnfitTests(survey);
    needs = new Needs(survey, wanted, memory.goesByLine(), unfit);
    proofs = new Proofs(needs, memory, attacksTmp);
  }

  /** Give the next episodes of a round; none at its end. */
  synchronized List<Candidate> next(Round round) {
    return cheapest(round, (need, each) -> mayTry(need, each) && mayEndSooner(need, each));
  }

  private boolean mayTry(Need need, Candidate candidate) {
    return need.tries < (need.round == Round.LINES ? TRIES_FOR_A_LINE : TRIES)
        && !tried.contains(candidate)
        && !(need.round == Round.FIRST_SWAPS && started.contains(candidate))
        && !(need.round == Round.CALLERS && needs.isTooBulkyForACaller(candidate))
        && !canWait(need, candidate);
  }

  /** Once a line has had a swap, a slow test need not pay for its clean runs in two rounds. */
  private boolean canWait(Need need, Candidate candidate) {
    return need.round == Round.FIRST_SWAPS
        && (candidate.isSlow() || candidate.isBulk())
        && linesTried.contains(need.line);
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
    List<String> lines = needs.of(Round.LINES).stream().map(need -> need.line).toList();
    List<Need> all = needs.all().filter(this::counts).toList();
    List<Need> open = all.stream().filter(need -> need.met == null && mayBeMet(need)).toList();
    Set<String> busy = open.stream().map(need -> need.line).collect(toSet());
    return new Progress.Lines(
        (int) lines.stream().filter(linesTried::contains).count(),
        (int) lines.stream().filter(line -> !busy.contains(line)).count(),
        lines.size(),
        1 - (double) open.size() / Math.max(1, all.size()));
  }

  /** No other way to a line that has a race could show another cause there. */
  private boolean counts(Need need) {
    return need.round == Round.LINES
        || (!memory.hasRace(need.site)
            && (need.round != Round.CALLERS || memory.isLeftToCaller(need.site))
            && !isStoodFor(need));
  }

  private boolean isStoodFor(Need need) {
    return !need.standIns.isEmpty()
        && need.standIns.stream().allMatch(other -> other.met != null || mayBeMet(other));
  }

  private boolean mayBeMet(Need need) {
    return usable(need).anyMatch(each -> unfinished.contains(each) || mayTry(need, each));
  }

  private Stream<Candidate> usable(Need need) {
    return need.candidates.stream().filter(each -> !unfit.include(each));
  }

  private boolean isOpen(Need need) {
    return need.met == null && counts(need);
  }

  private List<Candidate> cheapest(Round which, BiPredicate<Need, Candidate> open) {
    List<Candidate> round = new ArrayList<>();
    Map<Need, Long> served = new HashMap<>();
    List<Need> dearestFirst =
        new ArrayList<>(needs.of(which).stream().filter(this::isOpen).toList());
    Collections.reverse(dearestFirst);
    for (Need need : dearestFirst) {
      usable(need)
          .filter(each -> open.test(need, each))
          .findFirst()
          // A dear episode may serve the others too, but they must not wait for one that never
          // ends.
          .filter(each -> served.getOrDefault(need, Long.MAX_VALUE) > DEARER * each.cost())
          .ifPresent(
              chosen -> {
                round.add(chosen);
                needs.servedBy(chosen).forEach(its -> served.merge(its, chosen.cost(), Math::min));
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
    return !unfit.include(candidate)
        && needs.servedBy(candidate).stream()
            .filter(need -> need.candidates.contains(candidate))
            .anyMatch(need -> need.round == round && isOpen(need) && !canWait(need, candidate));
  }

  /** List the episodes that could be searched. */
  synchronized List<Candidate> candidates() {
    return needs.candidates().stream().filter(each -> !unfit.include(each)).toList();
  }

  /** Learn what came of an episode's search, and give what it has covered for {@link #restore}. */
  synchronized Map<String, Suite.State> enter(
      Candidate candidate, EpisodeSearch.Result result, boolean isReused) {
    EpisodeSearch.End end = result.end();
    boolean onlySwaps = end == EpisodeSearch.End.STARTED;
    if (onlySwaps || end == EpisodeSearch.End.WHOLE) {
      noteSwapsAt(result.seen());
    }
    for (Need need : needs.servedBy(candidate)) {
      if (onlySwaps ? need.round == Round.FIRST_SWAPS : end != EpisodeSearch.End.OUT_OF_TIME) {
        need.tries++;
      }
    }
    if (onlySwaps) {
      started.add(candidate);
      return proofs.enterFirstSwaps(candidate, result.seen());
    }
    tried.add(candidate);
    unfinished.remove(candidate);
    if (end == EpisodeSearch.End.OUT_OF_TIME) {
      unfinished.add(candidate);
    } else if (end == EpisodeSearch.End.SET_ASIDE) {
      unfit.add(candidate.test, result.reason());
    }
    return proofs.enter(candidate, result, isReused);
  }

  private void noteSwapsAt(Collection<String> sites) {
    sites.stream().filter(survey.sites()::containsKey).map(needs::lineOf).forEach(linesTried::add);
  }

  /** Learn what an earlier run has covered with an episode that this one lacks. */
  synchronized void restore(String test, HistoryFile.Proof proof, Set<String> seen) {
    if (!proof.covered().isEmpty()) {
      noteSwapsAt(proof.reached());
      proofs.restore(test, proof.covered(), seen);
    }
  }

  /** See {@link Proofs#settle}. */
  synchronized void settle(Predicate<TestCase> unchanged) {
    proofs.settle(unchanged);
  }

  /** List the sites that an episode's search stands for. */
  synchronized List<Site> standsFor(Candidate candidate) {
    return Stream.concat(
            candidate.visit.ways.keySet().stream(),
            needs.servedBy(candidate).stream()
                .filter(need -> need.round == Round.WAYS)
                .flatMap(need -> need.sites.stream()))
        .distinct()
        .map(survey.sites()::get)
        .filter(Objects::nonNull)
        .toList();
  }

  /** Say what became of a site that was wanted, unless it is in no episode. */
  synchronized Optional<SiteOutcomes.Outcome> outcome(String site) {
    return proofs.of(site).or(() -> needs.ofCaller(site).map(this::untried));
  }

  private SiteOutcomes.Outcome untried(Need need) {
    Candidate best =
        Collections.min(
            need.candidates, Comparator.comparing(unfit::include).thenComparing(unfit::isExcluded));
    if (unfit.isExcluded(best)) {
      return new SiteOutcomes.Outcome(
          Suite.State.LEFT_OUT, best.test.name(), "The option exclude leaves out its tests.");
    }
    return SiteOutcomes.Outcome.notRaced(
        best,
        unfit
            .reason(best)
            .map(reason -> Unraced.setAside(best, reason))
            .orElse(started.contains(best) ? Unraced.ONLY_SWAPS : Unraced.NO_TURN));
  }

  /**
   * Count the sites that were not searched by themselves, since other callers of their lines were.
   */
  synchronized long represented() {
    return survey.sites().keySet().stream()
        .filter(site -> survey.needsRacing(site) && proofs.isRepresented(site))
        .count();
  }

  synchronized long reusedLines() {
    return proofs.reusedLines();
  }

  synchronized List<Suite.SetAside> setAside() {
    return unfit.listed();
  }
}
