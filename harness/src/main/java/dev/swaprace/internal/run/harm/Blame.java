package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.run.sandbox.Territories;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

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
   * Blame harm to a file on the first call that fits best, or else on the one that met the first
   * move.
   */
  public void file(HarmKind kind, String verb, String path) {
    int best = bestCall(kind, path, false);
    add(kind, verb, path, best < 0 ? Math.max(0, firstMove) : best);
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

  private void add(HarmKind kind, String verb, String path, int index) {
    call(
        kind,
        index,
        new EntryName(relabel.apply(territories.name(path).text())),
        verb + " " + relabel.apply(territories.show(path)));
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
    for (int i : byName.getOrDefault(territories.name(path), List.of())) {
      Call call = trace.get(i);
      boolean there = call.lookups().stream().anyMatch(lookup -> lookup.reached().equals(path));
      int fit = kind.fit(call.request());
      // A call that was under way in another thread, or went through a hard link, has only the name
      // in common.
      int score =
          fit == 0
              ? 0
              : fit
                  + (there ? 16 : 0)
                  + (i >= firstMove ? 8 : 0)
                  + (call.result().isEmpty() || call.result().equals("ok") ? 4 : 0);
      if (score > bestScore || (last && score == bestScore && score > 0)) {
        best = i;
        bestScore = score;
      }
    }
    return best;
  }
}
