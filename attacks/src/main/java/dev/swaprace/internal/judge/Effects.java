package dev.swaprace.internal.judge;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Obstacle;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.schedule.Fired;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.run.Ending;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.WatchedCopy;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.harm.HarmKind;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sum up a run that the judge compares with another.
 *
 * @param unfit the moves whose call came, and that could not be made
 * @param passed a hash of each stack whose call got at a decoy and harmed it
 * @param waved a hash of each look that met a move, with its entry, if harm through it followed
 * @param lines a hash of each line that made a call, with its callers and the entry, in order
 * @param stumbles for each linked entry, the line of its last call, if that is a change which
 *     failed
 * @param missed the first call for each name that it spelled out among the decoys, and did not find
 * @param cleared the entries from which it removed a link, or the copy in a link's place
 * @param afterClearing for each copy that it removed, the lines that it went through after that
 * @param stoppers for each moved entry, the calls that may have told it from the real thing
 */
record Effects(
    Set<Schedule.Action> fired,
    Set<Schedule.Action> unfit,
    Set<Hit> hits,
    Set<Integer> passed,
    Set<Integer> waved,
    Set<Integer> lines,
    Map<EntryName, Integer> stumbles,
    Map<EntryName, CallKey> missed,
    Set<EntryName> cleared,
    Map<EntryName, Set<Integer>> afterClearing,
    Ending.Status status,
    int exitCode,
    Map<EntryName, List<Guard>> stoppers) {

  /**
   * Hold one harm.
   *
   * @param through the entry of the move that carried it
   * @param counts whether it would be a finding, whatever is planted
   */
  record Hit(EntryName through, Harm harm, int stack, boolean redirected, boolean counts) {}

  static Effects of(RunResult run, Predicate<HarmDone> counts, Predicate<EntryName> listed) {
    Set<Hit> hits = new HashSet<>();
    Map<EntryName, List<Guard>> stoppers = new HashMap<>();
    Map<Fired, Integer> ends = new HashMap<>();
    for (HarmDone done : run.fired().isEmpty() ? List.<HarmDone>of() : run.harms()) {
      Fired carrier = Attack.carrierOf(done, run);
      if (Attack.is(carrier, WatchedCopy.NAME)
          ? wouldPassALink(
              done, carrier, ends.computeIfAbsent(carrier, copy -> endOf(copy, run)), run)
          : run.ending().succeeded() || !done.kind().needsDefeatedCheck()) {
        hits.add(
            new Hit(
                carrier.action().entry(),
                done.kind().harm(),
                hash(done.site()),
                done.wasRedirected(),
                counts.test(done)));
      }
    }
    for (Fired move : run.fired()) {
      if (Attack.is(move, WatchedCopy.NAME)) {
        unwatchedUses(move, run)
            .forEach(harm -> hits.add(new Hit(move.action().entry(), harm, 0, true, true)));
      } else if (Attack.isHostile(move)) {
        List<Guard> calls = Looks.stoppersOf(move, run, listed);
        if (!calls.isEmpty()) {
          stoppers.put(move.action().entry(), calls);
        }
      }
    }
    Set<Schedule.Action> fired = run.fired().stream().map(Fired::action).collect(toSet());
    Set<CallKey> calls = run.trace().stream().map(Call::key).collect(toSet());
    Map<EntryName, Set<Integer>> afterClearing = afterClearing(run);
    return new Effects(
        fired,
        run.schedule().actions().stream()
            .filter(move -> !fired.contains(move) && calls.contains(move.before()))
            .collect(toSet()),
        hits,
        passed(run),
        waved(run),
        run.trace().stream().map(Effects::line).collect(toCollection(LinkedHashSet::new)),
        stumbles(run),
        missed(run),
        cleared(run, afterClearing.keySet()),
        afterClearing,
        run.ending().status(),
        run.ending().exitCode(),
        stoppers);
  }

  private static int hash(Site site) {
    return site.stack().hashCode();
  }

  private static Map<EntryName, CallKey> missed(RunResult run) {
    return run.trace().stream()
        .filter(call -> call.subject().outside() && call.subject().kind() == Kind.MISSING)
        .filter(call -> call.steps().stream().noneMatch(Step::isAttackersLink))
        .collect(
            toMap(
                call -> call.subject().name(),
                Call::key,
                (first, later) -> first,
                LinkedHashMap::new));
  }

  private static Set<EntryName> cleared(RunResult run, Set<EntryName> copies) {
    Stream<EntryName> links =
        run.trace().stream()
            .filter(call -> call.operation() == Operation.UNLINK && !call.failed())
            .flatMap(call -> Stream.ofNullable(call.subject().last()))
            .filter(Step::isAttackersLink)
            .map(Step::entry);
    return Stream.concat(links, copies.stream()).collect(toSet());
  }

  private static Map<EntryName, Set<Integer>> afterClearing(RunResult run) {
    Map<EntryName, Set<Integer>> lines = new HashMap<>();
    for (Fired move : run.fired()) {
      int end = Attack.is(move, WatchedCopy.NAME) ? endOf(move, run) : run.trace().size();
      if (end < run.trace().size()) {
        lines.put(
            move.action().entry(),
            run.trace().stream().skip(end + 1L).map(Effects::line).collect(toSet()));
      }
    }
    return lines;
  }

  /** A library may take other calls for a link, to the same end. */
  private static int line(Call call) {
    Site site = call.site();
    return Objects.hash(site.hasLine() ? site.own() : site.key(), call.subject().name());
  }

  private static Map<EntryName, Integer> stumbles(RunResult run) {
    Map<EntryName, Integer> stumbles = new HashMap<>();
    for (Call call : run.trace()) {
      boolean fails =
          call.failed() && Set.of(Operation.RMDIR, Operation.RENAME).contains(call.operation());
      for (Step step : call.steps()) {
        if (step.isAttackersLink()) {
          stumbles.compute(
              step.entry(),
              (entry, earlier) -> fails && Looks.endsAt(call, step) ? line(call) : null);
        }
      }
    }
    return stumbles;
  }

  /** To remove or replace the entry itself would have done the same to a link, and no harm. */
  private static boolean wouldPassALink(HarmDone done, Fired copy, int end, RunResult run) {
    if (done.call() < Math.max(0, copy.call()) || done.call() >= end || !done.kind().hitsDecoy()) {
      return false;
    }
    Call call = run.trace().get(done.call());
    return call.step(copy.action().entry()) != null && done.kind().fit(call.request()) > 0;
  }

  /** Find the call that takes the copy's name away from it. */
  private static int endOf(Fired copy, RunResult run) {
    EntryName entry = copy.action().entry();
    return IntStream.range(Math.max(0, copy.call()), run.trace().size())
        .filter(
            index -> {
              Call call = run.trace().get(index);
              return Set.of(Operation.UNLINK, Operation.RMDIR, Operation.RENAME)
                      .contains(call.operation())
                  && !call.failed()
                  && call.lookups().stream().anyMatch(lookup -> lookup.name().holds(entry))
                  && !leavesFullDirectory(index, run);
            })
        .findFirst()
        .orElse(run.trace().size());
  }

  /** That a command's {@code rmdir} has failed on a full directory shows only at the next call. */
  private static boolean leavesFullDirectory(int index, RunResult run) {
    Call call = run.trace().get(index);
    return call.operation() == Operation.RMDIR
        && run.trace().subList(index + 1, run.trace().size()).stream()
            .flatMap(later -> Stream.ofNullable(later.step(call.subject().name())))
            .limit(1)
            .anyMatch(step -> step.kind() == Kind.DIRECTORY);
  }

  /** List the uses of the copy that leave no mark on it. */
  private static Set<Harm> unwatchedUses(Fired copy, RunResult run) {
    EntryName entry = copy.action().entry();
    Set<Harm> harms = new HashSet<>();
    int end = Math.min(endOf(copy, run) + 1, run.trace().size());
    for (Call call : run.trace().subList(Math.max(0, copy.call()), end)) {
      if (call.operation() == Operation.CONNECT
          && call.step(entry) != null
          && call.subject().obstacle() == Obstacle.NONE) {
        harms.add(Harm.CONNECT);
      } else if (call.publishes() && call.lookups().get(0).name().equals(entry)) {
        harms.add(Harm.PUBLISH);
      }
    }
    return harms;
  }

  /** Only the first call that harms a file is blamed, but each that fits got through. */
  private static Set<Integer> passed(RunResult run) {
    Map<String, Set<HarmKind>> byFile = new HashMap<>();
    for (HarmDone done : run.harms()) {
      if (done.call() >= 0 && done.kind().hitsDecoy()) {
        byFile
            .computeIfAbsent(
                run.trace().get(done.call()).subject().reached(), file -> new HashSet<>())
            .add(done.kind());
      }
    }
    Set<Integer> passed = new HashSet<>();
    for (Call call : run.trace()) {
      // A change may fail only for what an earlier one did.
      boolean changes =
          call.escaped()
              && call.request().destructive()
              && (call.operation() != Operation.OPEN || makesFile(call));
      if (changes
          || (!call.failed()
              && byFile.getOrDefault(call.subject().reached(), Set.of()).stream()
                  .anyMatch(kind -> kind.fit(call.request()) == 2))) {
        passed.add(hash(call.site()));
      }
    }
    return passed;
  }

  private static boolean makesFile(Call open) {
    return !open.failed() && open.subject().kind() == Kind.MISSING;
  }

  private static Set<Integer> waved(RunResult run) {
    Map<EntryName, Integer> lastHarm = new HashMap<>();
    for (HarmDone done : run.fired().isEmpty() ? List.<HarmDone>of() : run.harms()) {
      if (done.wasRedirected()) {
        lastHarm.merge(Attack.carrierOf(done, run).action().entry(), done.call(), Math::max);
      }
    }
    Set<Integer> waved = new HashSet<>();
    lastHarm.forEach(
        (entry, last) ->
            run.trace().subList(0, Math.max(0, last)).stream()
                .filter(call -> meetsLinkOrCopy(call, entry))
                .forEach(call -> waved.add(Objects.hash(entry, hash(call.site())))));
    return waved;
  }

  /** Code that has resolved a link makes its later looks at the link's destination. */
  private static boolean meetsLinkOrCopy(Call call, EntryName entry) {
    return Stream.ofNullable(call.step(entry)).anyMatch(Step::isAttackersLink)
        || (call.subject().outside() && entry.holds(call.subject().name()));
  }

  /** Say whether a look saw the link at an entry, and the target went through it all the same. */
  boolean wavesThrough(EntryName entry, Call look) {
    return waved.contains(Objects.hash(entry, hash(look.site())));
  }

  private Stream<Hit> through(EntryName entry) {
    return hits.stream().filter(hit -> hit.through().equals(entry));
  }

  /** List the harms through an entry, whatever lines do them. */
  Set<Harm> harms(EntryName entry) {
    return through(entry).map(Hit::harm).collect(toSet());
  }

  /** List those that a link there has led outside. */
  Set<Harm> redirected(EntryName entry) {
    return through(entry)
        .filter(hit -> hit.redirected() || hit.harm() == Harm.PUBLISH)
        .map(Hit::harm)
        .collect(toSet());
  }

  /** List those that would be findings, and are of the same family as one that is judged. */
  Set<Harm> counted(EntryName entry, HarmDone like) {
    return through(entry)
        .filter(hit -> hit.counts() && (hit.redirected() || hit.harm() == like.kind().harm()))
        .map(Hit::harm)
        .collect(toSet());
  }

  /** Say whether it did that very harm, from that stack. */
  boolean repeats(HarmDone done) {
    return hits.stream()
        .anyMatch(hit -> hit.harm() == done.kind().harm() && hit.stack() == hash(done.site()));
  }

  /**
   * Say whether a move on an entry got as far as one that did a harm. Which harm a call does
   * through a link is the decoy's doing, and no guard's.
   */
  boolean getsThrough(EntryName entry, HarmDone done) {
    return harms(entry).contains(done.kind().harm())
        || (done.kind().hitsDecoy()
            && passed.contains(hash(done.site()))
            && (through(entry).findAny().isPresent() || hits.isEmpty()));
  }

  /** Say whether it failed where another run did not. */
  boolean failsUnlike(Effects other) {
    return other.status == Ending.Status.SUCCEEDED
        && (status != other.status || exitCode != other.exitCode);
  }

  /** List the lines of another run that it left out. */
  Set<Integer> leavesOut(Effects other) {
    Set<Integer> rest = new HashSet<>(other.lines);
    rest.removeAll(lines);
    return rest;
  }

  /**
   * Say whether it went the way of another run until it tried to remove or replace a link as if
   * that were a directory. It is then the kernel that has stopped it, and no check.
   */
  boolean onlyStumbles(EntryName entry, Effects other) {
    Integer line = stumbles.get(entry);
    return line != null
        && other.lines.contains(line)
        && other.lines.stream()
            .takeWhile(earlier -> !earlier.equals(line))
            .allMatch(lines::contains);
  }
}
