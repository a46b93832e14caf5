package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Collect the harms of one run, and find the call behind each. The trace only explains harm; it
 * never decides it.
 */
public final class Blame {
  private final Territories territories;
  private final UnaryOperator<String> relabel;
  private final List<Call> trace;
  private final int firstMove;
  private final Map<EntryName, List<Integer>> byName = new HashMap<>();
  private final List<HarmDone> harms = new ArrayList<>();

  /** Take a way to put the labels of random names into a path. */
  public Blame(Evidence run, UnaryOperator<String> relabel) {
    this.relabel = relabel;
    territories = run.territories();
    trace = run.trace();
    firstMove = run.fired().isEmpty() ? -1 : run.fired().get(0).call();
  }

  public List<HarmDone> harms() {
    return List.copyOf(harms);
  }

  /**
   * Blame harm to a file on the first call that fits best, or else on the first use that was led
   * outside, or else on the first call after the first move. A call that failed is never blamed.
   */
  public void file(HarmKind kind, String verb, String path) {
    int best = bestCall(kind, path, false);
    if (best < 0) {
      best = firstSinceMove(call -> call.escaped() && call.request().uses());
    }
    add(kind, verb, path, best >= 0 ? best : firstSinceMove(call -> true));
  }

  /**
   * Blame harm to a file that may have further names. Unless a call by its own name fits, it is the
   * first that got at that very file by another.
   */
  void inode(HarmKind kind, String verb, DecoyStates.Compared file) {
    long inode = file.before.inode();
    int named = bestCall(kind, file.path, false);
    int blamed = named >= 0 && reaches(trace.get(named), file.path, inode) ? named : -1;
    for (int fit = 2; fit >= 0 && blamed < 0; fit--) {
      int least = fit;
      // A descriptor that was opened to read can still set the times.
      blamed =
          firstSinceMove(
              call ->
                  reaches(call, file.path, inode)
                      && !call.request().passesOn()
                      && call.request().uses()
                      && kind.fit(call.request()) >= least);
    }
    if (blamed >= 0) {
      add(kind, verb, file.path, blamed);
    } else {
      file(kind, verb, file.path);
    }
  }

  private static boolean reaches(Call call, String path, long inode) {
    return call.lookups().stream()
        .anyMatch(lookup -> lookup.reached().equals(path) || lookup.inode() == inode);
  }

  private int firstSinceMove(Predicate<Call> wanted) {
    return IntStream.range(Math.max(0, firstMove), trace.size())
        .filter(i -> !trace.get(i).failed() && wanted.test(trace.get(i)))
        .findFirst()
        .orElse(-1);
  }

  /** Blame it on the last call that fits best. If none does, it is not the target's doing. */
  public void fileIfTouched(HarmKind kind, String verb, String path) {
    int best = bestCall(kind, path, true);
    if (best >= 0) {
      add(kind, verb, path, best);
    }
  }

  public void call(HarmKind kind, int index, EntryName entry, String effect) {
    boolean known = index >= 0 && index < trace.size();
    harms.add(
        new HarmDone(
            kind,
            entry,
            effect,
            known ? index : -1,
            known ? trace.get(index).site() : new Site("before any call", List.of())));
  }

  /** Blame a line that is no call of the target. */
  public void line(HarmKind kind, Site site, String effect) {
    harms.add(new HarmDone(kind, null, territories.layout().scrub(effect), -1, site));
  }

  /** Write a path for a report. */
  String show(String path) {
    return relabel.apply(territories.show(path));
  }

  private void add(HarmKind kind, String verb, String path, int index) {
    call(
        kind,
        index,
        new EntryName(relabel.apply(territories.name(path).text())),
        verb + " " + show(path));
  }

  private int bestCall(HarmKind kind, String path, boolean last) {
    if (byName.isEmpty()) {
      for (int i = 0; i < trace.size(); i++) {
        for (Lookup lookup : trace.get(i).lookups()) {
          byName
              .computeIfAbsent(territories.name(lookup.reached()), name -> new ArrayList<>())
              .add(i);
        }
      }
    }
    int best = -1;
    int bestScore = 0;
    List<Integer> calls = byName.getOrDefault(territories.name(path), List.of());
    for (int at = 0; at < calls.size(); at++) {
      int i = calls.get(at);
      Call call = trace.get(i);
      boolean there = call.lookups().stream().anyMatch(lookup -> lookup.reached().equals(path));
      int fit =
          call.failed() || leftInPlace(call, path, calls.subList(at + 1, calls.size()))
              ? 0
              : kind.fit(call.request());
      // A call that was under way in another thread, or went through a hard link, has only the name
      // in common.
      int score = fit == 0 ? 0 : fit + (there ? 16 : 0) + (i >= firstMove ? 8 : 0);
      if (score > bestScore || (last && score == bestScore && score > 0)) {
        best = i;
        bestScore = score;
      }
    }
    return best;
  }

  /**
   * Say whether a call that takes a file's name away failed, as for a directory that is not empty:
   * the next call finds the same file.
   */
  private boolean leftInPlace(Call call, String path, List<Integer> later) {
    Operation operation = call.operation();
    long inode = inodeAt(call, path);
    return (operation == Operation.RMDIR
            || operation == Operation.UNLINK
            || operation == Operation.RENAME)
        && inode > 0
        && call.result().isEmpty()
        && later.stream()
                .mapToLong(i -> inodeAt(trace.get(i), path))
                .filter(found -> found >= 0)
                .findFirst()
                .orElse(0)
            == inode;
  }

  private static long inodeAt(Call call, String path) {
    return call.lookups().stream()
        .filter(lookup -> lookup.reached().equals(path))
        .mapToLong(Lookup::inode)
        .findFirst()
        .orElse(-1);
  }
}
