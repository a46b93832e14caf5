package dev.swaprace.internal.run.watch;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.model.Kind;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Hold the entries of a fixture that no call has come near, which a mirror can leave out. A run
 * that does come near one is made again, with whole mirrors.
 */
public final class Unvisited {
  /** With fewer, a repeated run would cost more than is saved. */
  private static final int WORTH_IT = 16;

  private final Set<EntryName> entries = ConcurrentHashMap.newKeySet();

  private Unvisited() {}

  public static Unvisited none() {
    return new Unvisited();
  }

  /** Start from a clean run. */
  public static Unvisited of(Set<EntryName> fixture, List<Call> trace, Territories territories) {
    Unvisited unvisited = new Unvisited();
    fixture.stream().filter(EntryName::isInside).forEach(unvisited.entries::add);
    unvisited.learn(trace, territories);
    return unvisited.entries.size() < WORTH_IT ? none() : unvisited;
  }

  boolean contains(EntryName entry) {
    return entries.contains(entry);
  }

  public void learn(List<Call> trace, Territories territories) {
    entries.removeIf(seenBy(trace, territories, lookup -> true));
  }

  /**
   * Give a test for the entries whose absence some lookups could show: those on their way, those in
   * a directory that they end at, and those below one that is moved.
   */
  static Predicate<EntryName> seenBy(
      List<Call> trace, Territories territories, Predicate<Lookup> counted) {
    Set<EntryName> passed = new HashSet<>();
    Set<EntryName> ends = new HashSet<>();
    Set<EntryName> moved = new HashSet<>();
    for (Call call : trace) {
      for (Lookup lookup : call.lookups().stream().filter(counted).toList()) {
        EntryName end = territories.name(lookup.reached());
        ends.add(end);
        if (call.request().passesOn() && lookup.kind() == Kind.DIRECTORY) {
          moved.add(end);
        }
        Stream.concat(
                Stream.of(end, territories.name(lookup.named())),
                lookup.steps().stream().map(Step::entry))
            .forEach(
                name -> {
                  for (EntryName at = name; at.isInside() && passed.add(at); ) {
                    at = at.parent();
                  }
                });
      }
    }
    return entry ->
        passed.contains(entry)
            || ends.contains(entry.parent())
            || moved.stream().anyMatch(directory -> directory.holds(entry));
  }
}
