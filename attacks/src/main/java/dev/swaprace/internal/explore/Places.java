package dev.swaprace.internal.explore;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.swaprace.internal.judge.Behaviour;
import dev.swaprace.internal.judge.RootPaths;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Frame;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Say which calls count as the same. In one scenario that is the same call on the same entry.
 * Across a suite it is the same line after the same checks, whichever test and caller led there.
 */
public final class Places {
  /** A further try of a call that the clean run lacks only repeats the tries before it. */
  private static final int MAX_RETRIES = 4;

  /** Past this many, a further directory on a call's way tells a line's entries apart no more. */
  private static final int MAX_DISTANCE = 2;

  /** One helper may read a file for a check or two, and then for its use. */
  private static final int MAX_READS = 2;

  /**
   * Say how a call of the clean run reaches its line, as seen from one entry.
   *
   * @param circumstances each thing that may guard the entry there, or open a window for it
   */
  private record Way(Object call, Set<Object> circumstances) {}

  private final Tried tried;
  private final RootPaths trust;
  private final Territories territories;
  private final Behaviour behaviour;
  private final List<Call> clean;
  private final boolean leavesALinkAlone;
  private final Map<Object, Integer> indexes = new HashMap<>();
  private final Set<Object> kinds = new HashSet<>();
  private final Set<Object> idleOpens;
  private final Set<Object> tries = new HashSet<>();
  private final Set<List<Frame>> callers = new HashSet<>();
  private final Map<String, List<Integer>> byStack = new HashMap<>();
  private final Map<EntryName, List<Integer>> named = new HashMap<>();
  private final Map<EntryName, List<Integer>> uses = new HashMap<>();
  private final Map<EntryName, Integer> countsFrom = new HashMap<>();
  private final Map<List<Object>, Way> ways = new HashMap<>();

  public Places(RunResult run, Tried tried, RootPaths trust) {
    this.trust = trust;
    this.tried = tried;
    territories = run.territories();
    behaviour = Behaviour.of(run);
    clean = run.trace();
    leavesALinkAlone = leavesALinkAlone(clean);
    for (int index = 0; index < clean.size(); index++) {
      Call call = clean.get(index);
      indexes.put(List.of(kind(call), call.key()), index);
      indexes.putIfAbsent(ofAnyRun(call), index);
      kinds.add(onName(call));
      if (tried.goesByLine()) {
        tries.add(asTry(call));
        byStack.computeIfAbsent(call.site().stack(), unused -> new ArrayList<>()).add(index);
        callers.add(call.site().own());
      }
      for (Lookup lookup : call.lookups()) {
        named.computeIfAbsent(lookup.name(), unused -> new ArrayList<>()).add(index);
      }
    }
    idleOpens =
        tried.goesByLine() ? IdleOpens.in(run).map(Places::onName).collect(toSet()) : Set.of();
  }

  /** An option often decides whether a check keeps links out, and in such a run it does. */
  private static boolean leavesALinkAlone(List<Call> calls) {
    Map<EntryName, Boolean> followed = new HashMap<>();
    for (Call call : calls) {
      for (int path = 0; path < call.lookups().size(); path++) {
        for (Step step : call.lookups().get(path).steps()) {
          if (step.kind() == Kind.LINK) {
            boolean follows = step.role() != Role.LEAF || call.request().follows(path);
            followed.merge(step.entry(), follows && call.request().uses(), Boolean::logicalOr);
          }
        }
      }
    }
    return followed.containsValue(false);
  }

  private static Object onName(Call call) {
    return List.of(kind(call), name(call));
  }

  private static Object kind(Call call) {
    Request request = call.request();
    return List.of(
        call.site().key(), call.operation(), request.flags(), request.paths().get(0).spelling());
  }

  private static Object name(Call call) {
    EntryName name = call.subject().name();
    return Names.isRandom(name.text()) ? "" : name;
  }

  /** A retry with another random name is no new call. */
  private static Object ofAnyRun(Call call) {
    return List.of(kind(call), name(call), Math.min(MAX_RETRIES, call.key().occurrence()));
  }

  Behaviour cleanBehaviour() {
    return behaviour;
  }

  /** Give the index of the same call in the clean run, or -1. */
  int indexOf(Call call) {
    Integer exact = indexes.get(List.of(kind(call), call.key()));
    return exact != null ? exact : indexes.getOrDefault(ofAnyRun(call), -1);
  }

  boolean isNew(Call call) {
    return indexOf(call) < 0;
  }

  /** Say whether the clean run makes no such call on that name, however often. */
  boolean isNewCode(Call call) {
    return !kinds.contains(onName(call));
  }

  /**
   * Say whether no harm can count at a call: it is a bystander's, or opens a directory that the
   * clean run only syncs, locks or identifies.
   */
  boolean isIdle(Call call) {
    return call.isBystanders() || (!idleOpens.isEmpty() && idleOpens.contains(onName(call)));
  }

  /** Give what is equal for all calls that one stack makes on the same names. */
  static Object asTry(Call call) {
    return List.of(
        kind(call), call.site().stack(), call.lookups().stream().map(Lookup::name).toList());
  }

  /** Say whether the clean run makes such a call. */
  boolean hasTry(Object attempt) {
    return tries.contains(attempt);
  }

  /** Say whether it is the last of several that one stack makes in a suite's clean run. */
  boolean endsALoop(Call call) {
    List<Integer> rounds = byStack.getOrDefault(call.site().stack(), List.of());
    return rounds.size() > 1 && rounds.get(rounds.size() - 1) == indexOf(call);
  }

  /** Say whether the clean run makes any call from the same line and callers. */
  boolean hasCallers(Call call) {
    return callers.contains(call.site().own());
  }

  /** Say whether those have named the same entry before, in the clean run. */
  boolean returnsToItsName(Call call) {
    int index = indexOf(call);
    return named.getOrDefault(call.subject().name(), List.of()).stream()
        .anyMatch(
            other -> other < index && clean.get(other).site().own().equals(call.site().own()));
  }

  /** Give what is equal for just the same call, as seen from the same entry. */
  Object of(Call call, EntryName entry) {
    int index = indexOf(call);
    if (!tried.goesByLine()) {
      return List.of(
          index < 0 ? ofAnyRun(call) : index, Names.varies(entry) && index < 0 ? "" : entry);
    }
    return index < 0
        ? List.of(
            kind(call), call.site().place(), distances(call, entry), call.key().occurrence() > 1)
        : way(index, entry);
  }

  /** Give what is equal for the calls that one chain of callers makes from one place. */
  Object callersOf(Call call) {
    return List.of(call.site().stack(), call.site().lostCaller(clean.get(0).site()));
  }

  /** Name the line of a call of the clean run. */
  String lineOf(int index) {
    return clean.get(index).site().place();
  }

  /**
   * List what a harm at a use speaks for. In one scenario that is all rounds of a loop. In a suite
   * it is each circumstance by itself, since a tree's entries meet a line in countless mixtures of
   * them.
   */
  List<Object> ofUse(int index, EntryName entry) {
    Call use = clean.get(index);
    if (!tried.goesByLine()) {
      return List.of(List.of(kind(use), use.site().stack(), entry));
    }
    Way way = way(index, entry);
    return way.circumstances().stream().<Object>map(each -> List.of(way.call(), each)).toList();
  }

  private Way way(int index, EntryName entry) {
    return ways.computeIfAbsent(List.of(index, entry), unused -> findWay(index, entry));
  }

  private Way findWay(int index, EntryName entry) {
    Call call = clean.get(index);
    // A swap there can give only a warning, so one that counts will do for each line.
    if (trust.trusts(entry)) {
      int from = countsFrom.computeIfAbsent(entry, unused -> trust.countsFrom(entry, clean));
      return new Way(List.of(call.operation(), call.site().place(), index >= from), Set.of(""));
    }
    List<Integer> distances = distances(call, entry);
    Optional<Step> step = Optional.ofNullable(call.step(entry));
    Set<Object> circumstances = new LinkedHashSet<>();
    circumstances.add(
        List.of(step.map(Step::kind), call.lookups().stream().map(Lookup::kind).toList()));
    if (canBeLedAway(call, entry) || call.request().opens()) {
      history(index, entry).forEach(fact -> circumstances.add(List.of(-1, fact)));
      for (int path = 0; path < call.lookups().size(); path++) {
        for (String fact : history(index, call.lookups().get(path).name())) {
          circumstances.add(List.of(path, fact));
        }
      }
      circumstances.add(List.of(linesWhileHeld(index), isIdle(call)));
    } else if (call.request().looksForLink()) {
      // One helper may guard several lines, or resolve a name from which each builds its own.
      usesThrough(entry, index).stream()
          .findFirst()
          .or(() -> nextUseBeside(entry, index))
          .map(this::lineOf)
          .ifPresent(circumstances::add);
    }
    return new Way(
        List.of(
            kind(call),
            tried.codeOf(call.site(), distances, () -> callersOf(call)),
            distances,
            entry.isInside(),
            territories.of(entry).reach(),
            step.map(each -> List.of(each.unguessable(), each.maker()))),
        circumstances);
  }

  private Optional<Integer> nextUseBeside(EntryName entry, int from) {
    return usesThrough(entry.isInside() ? entry.parent() : entry, from).stream().findFirst();
  }

  /** Say whether the clean run works in a directory through the descriptor that a call gives. */
  boolean isUsedWhileHeld(Call open) {
    int index = indexOf(open);
    return index >= 0 && !linesWhileHeld(index).isEmpty();
  }

  private Set<String> linesWhileHeld(int index) {
    Call open = clean.get(index);
    EntryName directory = open.subject().name();
    return open.subject().kind() != Kind.DIRECTORY || !Memory.takesHold(open)
        ? Set.of()
        : usesThrough(directory, index).stream()
            .filter(
                use ->
                    clean.get(use).step(directory) == null && !opensItAgain(directory, index, use))
            .map(this::lineOf)
            .collect(toSet());
  }

  /**
   * A line that opens a directory for itself, as a library's walk does, uses no earlier descriptor.
   */
  private boolean opensItAgain(EntryName directory, int open, int use) {
    return named.getOrDefault(directory, List.of()).stream()
        .anyMatch(
            other ->
                other > open
                    && other < use
                    && Memory.takesHold(clean.get(other))
                    && clean.get(other).step(directory) != null
                    && lineOf(other).equals(lineOf(use))
                    && !lineOf(other).equals(lineOf(open)));
  }

  static List<Integer> distances(Call call, EntryName entry) {
    return call.lookups().stream()
        .map(
            lookup -> {
              int distance = 0;
              EntryName at = lookup.name();
              for (; at.isInside() && !at.equals(entry); at = at.parent()) {
                distance++;
              }
              return at.equals(entry) ? Math.min(MAX_DISTANCE, distance) : -1;
            })
        .toList();
  }

  /** List what can guard an entry for a call, or open a window for it. */
  private List<String> history(int index, EntryName entry) {
    List<String> facts =
        looksForLinks(index, entry)
            .map(other -> lineOf(other) + (other < index) + leavesALinkAlone)
            .collect(toCollection(ArrayList::new));
    List<Call> before =
        named.getOrDefault(entry, List.of()).stream()
            .filter(other -> other < index)
            .map(clean::get)
            .toList();
    if (clean.get(index).fetches() || clean.get(index).publishes()) {
      List<Call> reads = before.stream().filter(Call::fetches).limit(MAX_READS).toList();
      if (!reads.isEmpty()) {
        facts.add(reads.get(0).site().placeBefore(clean.get(index).site()) + " " + reads.size());
      }
    }
    // Whatever does not follow a link may have refused or removed a planted one.
    boolean stopsLinks =
        before.stream().anyMatch(call -> !call.request().follows(call.lookups().size() - 1));
    List<Frame> own = clean.get(index).site().own();
    facts.add(
        before.stream()
                .filter(call -> !call.site().own().equals(own))
                .reduce((earlier, later) -> later)
                .map(Call::verb)
                .orElse("")
            + stopsLinks);
    return facts;
  }

  /** List the other calls of the clean run that would show a link at an entry. */
  Stream<Integer> looksForLinks(int index, EntryName entry) {
    return Stream.concat(
        named.getOrDefault(entry, List.of()).stream()
            .filter(other -> other != index && clean.get(other).request().looksForLink()),
        named
            .getOrDefault(entry.isInside() ? entry.parent() : EntryName.ELSEWHERE, List.of())
            .stream()
            .filter(other -> other < index && clean.get(other).request().opens()));
  }

  /** List the clean run's calls, from an index on, that a link at an entry could lead to harm. */
  List<Integer> usesThrough(EntryName entry, int from) {
    return uses
        .computeIfAbsent(
            entry,
            unused ->
                IntStream.range(0, clean.size())
                    .filter(
                        index -> canBeLedAway(clean.get(index), entry) && !isIdle(clean.get(index)))
                    .boxed()
                    .toList())
        .stream()
        .filter(index -> index >= from)
        .toList();
  }

  static boolean canBeLedAway(Call call, EntryName entry) {
    Request request = call.request();
    return (request.uses() || call.operation() == Operation.CONNECT)
        && IntStream.range(0, call.lookups().size())
            .anyMatch(
                path -> {
                  EntryName name = call.lookups().get(path).name();
                  return name.equals(entry)
                      ? request.follows(path) || (path == 0 && call.publishes())
                      : entry.holds(name);
                });
  }

  /** Say whether the clean run opens or changes an entry, or goes into it. */
  boolean isUsed(EntryName entry) {
    return isNamedBy(entry, call -> !call.request().checks())
        || named.keySet().stream().anyMatch(name -> entry.holds(name) && !name.equals(entry));
  }

  boolean isNamedBy(EntryName entry, Predicate<Call> wanted) {
    return named.getOrDefault(entry, List.of()).stream().map(clean::get).anyMatch(wanted);
  }
}
