package dev.swaprace.internal.explore;

import static java.util.Objects.requireNonNull;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.report.Finding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Remember what one search has tried and found, on top of what its suite knew before. */
public final class Tried {
  private final SuiteMemory.@Nullable Turn turn;
  final Set<Object> situations = new HashSet<>();
  final Set<Object> swaps = new HashSet<>();
  final Map<Object, KnownHarms.Known> harms = new HashMap<>();
  final Set<SuiteMemory.Spot> leftToCallers = new HashSet<>();

  Tried(SuiteMemory.@Nullable Turn turn) {
    this.turn = turn;
  }

  /** Start the memory of a search that stands alone. */
  public static Tried nothing() {
    return new Tried(null);
  }

  /** Say whether a line's calls stand for each other, whichever test and caller makes them. */
  public boolean goesByLine() {
    return turn != null && turn.suite().byLine;
  }

  /** Give what tells a call's code from other code, given what tells its callers apart. */
  Object codeOf(Site site, List<Integer> distances, Supplier<Object> callers) {
    SuiteMemory.Turn own = requireNonNull(turn);
    return List.of(
        own.leftToCallers.contains(new SuiteMemory.Spot(site.place(), distances))
            ? callers.get()
            : site.place(),
        own.suite().wanted.test(site));
  }

  /** Say whether a finding that fails is enough for the user, who will have to mend its line. */
  boolean isSettledBy(Finding finding) {
    return turn == null
        || (!turn.suite().toleratesCauses && turn.suite().wanted.test(finding.site()));
  }

  boolean has(Object situation) {
    return situations.contains(situation)
        || (goesByLine() && requireNonNull(turn).othersTried(situation));
  }

  /** Remember a situation, and say whether it is new. */
  boolean add(Object situation) {
    return !has(situation) && situations.add(situation);
  }

  /** Say whether to stop after the first swaps, which every line gets before any gets more. */
  boolean wantsOnlySwaps() {
    return turn != null && turn.onlySwaps;
  }

  /** Remember a first swap, and say whether no other test has made it. */
  boolean addSwap(Object place) {
    return !(goesByLine() && requireNonNull(turn).othersSwapped(place)) && swaps.add(place);
  }

  /** Learn that the search has left some schedules for a later turn. */
  void putOff() {
    requireNonNull(turn).putOff = true;
  }

  /** Learn that a line's caller decides what comes of a link at an entry on its path. */
  void leftToCaller(Call call, EntryName entry) {
    leftToCallers.add(new SuiteMemory.Spot(call.site().place(), Places.distances(call, entry)));
  }

  void harmed(Object use, KnownHarms.Known known) {
    harms.merge(use, known, KnownHarms.Known::and);
  }

  /** Say whether a link has done harm anywhere, in this search or in its suite. */
  boolean knowsHarm() {
    return !harms.isEmpty() || (turn != null && turn.othersKnowHarm());
  }

  Optional<KnownHarms.Known> harmAt(Object use) {
    return Stream.concat(
            Stream.ofNullable(harms.get(use)),
            goesByLine() ? requireNonNull(turn).othersHarmsAt(use).stream() : Stream.empty())
        .reduce(KnownHarms.Known::and);
  }
}
