package dev.swaprace.internal.compare;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.compare.Comparison.Change;
import dev.swaprace.internal.compare.Comparison.Status;
import dev.swaprace.internal.model.report.Cause;
import dev.swaprace.internal.model.report.Finding;
import dev.swaprace.internal.model.report.ScenarioReport;
import dev.swaprace.internal.model.report.Suite;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Match the findings of two runs of one scenario, and say what became of each and of each cause.
 */
final class Changes {
  private final @Nullable ScenarioReport before;
  private final @Nullable ScenarioReport after;
  private final List<Finding> earlier;
  private final List<Finding> later;
  private final Predicate<Finding> retested;

  /** Maps a later finding to the earlier one that it continues. */
  private final IdentityHashMap<Finding, Finding> origins = new IdentityHashMap<>();

  /** Maps an earlier finding that is still there to a later one that stands for it. */
  private final IdentityHashMap<Finding, Finding> heirs = new IdentityHashMap<>();

  /** Take a way to tell whether the later run could have found an earlier finding. */
  Changes(
      @Nullable ScenarioReport before,
      @Nullable ScenarioReport after,
      Lineage lineage,
      Predicate<Finding> retested) {
    this.before = before;
    this.after = after;
    this.retested = retested;
    earlier = before == null ? List.of() : before.findings();
    later = after == null ? List.of() : after.findings();
    BiPredicate<Finding, Finding> sameCause =
        (was, is) ->
            was.cause().equals(is.cause())
                || lineage.hasCause(requireNonNull(after), is, was.cause());
    Set<String> spots = later.stream().map(Finding::spot).collect(toSet());
    // Two lines of one compiled function can have one id, so a line that is still there comes
    // first.
    match((was, is) -> sameCause.test(was, is) && was.spot().equals(is.spot()));
    match(
        (was, is) ->
            sameCause.test(was, is)
                && (!spots.contains(was.spot()) || was.severity() != is.severity()));
    match((was, is) -> Sameness.isInSuite(was) && was.spot().equals(is.spot()));
    match((was, is) -> !heirs.containsKey(was) && Sameness.isRenamed(was, is));
    match((was, is) -> !heirs.containsKey(was) && Sameness.isMoved(was, is));
    Suite now = after == null ? null : after.coverage().suite();
    match((was, is) -> !heirs.containsKey(was) && Sameness.isRelocated(was, is, now));
    // A suite's search shows only some of the harms of a line, and through one of its callers.
    for (Finding is : later) {
      Sameness.onItsLine(is, later)
          .map(origins::get)
          .filter(Objects::nonNull)
          .findFirst()
          .filter(
              was ->
                  is.identity() != null && is.identity().spot() != null && isAtSpotOfHeir(is, was))
          .ifPresent(was -> origins.putIfAbsent(is, was));
    }
    for (Finding was : earlier) {
      Sameness.onItsLine(was, earlier)
          .map(heirs::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(is -> heirs.putIfAbsent(was, is));
    }
  }

  private boolean isAtSpotOfHeir(Finding is, Finding was) {
    return requireNonNull(heirs.get(was)).spot().equals(is.spot());
  }

  private void match(BiPredicate<Finding, Finding> same) {
    for (Finding is : later) {
      if (!origins.containsKey(is)) {
        earlier.stream()
            .filter(was -> same.test(was, is) && !Sameness.isUncovered(was, is))
            .findFirst()
            .ifPresent(
                was -> {
                  origins.put(is, was);
                  heirs.putIfAbsent(was, is);
                });
      }
    }
  }

  private Change ofLater(Finding is) {
    Finding was = origins.get(is);
    return new Change(
        was == null ? Status.NEW : Status.STILL_OPEN,
        is,
        was == null ? "-" : requireNonNull(before).status(was),
        requireNonNull(after).status(is));
  }

  private Change ofEarlier(Finding was) {
    String status = requireNonNull(before).status(was);
    Finding is = heirs.get(was);
    return is != null
        ? new Change(Status.STILL_OPEN, is, status, requireNonNull(after).status(is))
        : new Change(retested.test(was) ? Status.FIXED : Status.NOT_RETESTED, was, status, "-");
  }

  List<Change> ofFindings() {
    return Stream.concat(
            later.stream().map(this::ofLater),
            earlier.stream().filter(was -> !heirs.containsKey(was)).map(this::ofEarlier))
        .sorted(Comparator.comparing(Change::status))
        .toList();
  }

  /** A cause is as far from fixed as the worst of its findings, and new if any of them is. */
  List<Change> rows() {
    List<Change> rows = new ArrayList<>();
    Set<Finding> folded = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Cause cause : before == null ? List.<Cause>of() : Cause.of(before)) {
      folded.addAll(cause.proved());
      cause.findings().stream()
          .map(this::ofEarlier)
          .filter(change -> change.before().equals("RED"))
          .min(
              Comparator.comparing(Change::status)
                  .thenComparing(each -> !each.after().equals("RED")))
          .ifPresent(rows::add);
    }
    for (Cause cause : after == null ? List.<Cause>of() : Cause.of(after)) {
      folded.addAll(cause.proved());
      cause.findings().stream()
          .map(this::ofLater)
          .filter(Change::isNewlyRed)
          .findFirst()
          .ifPresent(
              change ->
                  rows.add(
                      new Change(Status.NEW, change.finding(), change.before(), change.after())));
    }
    ofFindings().stream()
        .filter(change -> !change.isRed() && !folded.contains(change.finding()))
        .forEach(rows::add);
    return rows.stream().sorted(Comparator.comparing(Change::status)).toList();
  }
}
