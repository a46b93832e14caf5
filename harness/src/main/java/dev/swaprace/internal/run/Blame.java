package dev.swaprace.internal.run;

import dev.swaprace.internal.call.Call;
import dev.swaprace.internal.call.Flag;
import dev.swaprace.internal.call.Lookup;
import dev.swaprace.internal.call.Request;
import dev.swaprace.internal.call.Site;
import dev.swaprace.internal.judge.Change;
import dev.swaprace.internal.sandbox.Layout;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Find the call behind each change that the judge saw. The trace only explains harm; it never
 * decides it.
 */
final class Blame {
  private final Layout layout;
  private final Names names;
  private final List<Call> trace;
  private final int firstMove;
  private final Map<String, List<Integer>> byName = new HashMap<>();

  Blame(Layout layout, Names names, List<Call> trace, List<Fired> fired) {
    this.layout = layout;
    this.names = names;
    this.trace = trace;
    firstMove = fired.isEmpty() ? -1 : fired.get(0).call();
  }

  /**
   * Blame a change. A descriptor that no call of the trace opened is not the target's, and gives
   * null.
   */
  @Nullable Damage of(Change change) {
    if (byName.isEmpty()) {
      for (int i = 0; i < trace.size(); i++) {
        for (Lookup lookup : trace.get(i).lookups()) {
          byName.computeIfAbsent(layout.name(lookup.reached()), name -> new ArrayList<>()).add(i);
        }
      }
    }
    String name = layout.name(change.path());
    int best = -1;
    int bestScore = 0;
    for (int i : byName.getOrDefault(name, List.of())) {
      Call call = trace.get(i);
      boolean there =
          call.lookups().stream().anyMatch(lookup -> lookup.reached().equals(change.path()));
      int fit = fit(change.harm(), call.request());
      // A call that was under way in another thread, or went through a hard link, has only the name
      // in common.
      int score =
          fit == 0
              ? 0
              : fit
                  + (there ? 16 : 0)
                  + (i >= firstMove ? 8 : 0)
                  + (call.result().isEmpty() || call.result().equals("ok") ? 4 : 0);
      if (score > bestScore
          || (score == bestScore && score > 0 && change.harm() == Harm.DESCRIPTOR_LEAK)) {
        best = i;
        bestScore = score;
      }
    }
    if (best < 0 && change.harm() == Harm.DESCRIPTOR_LEAK) {
      return null;
    }
    return at(
        best < 0 ? Math.max(0, firstMove) : best,
        change.harm(),
        names.relabel(name),
        change.effect() + " " + names.relabel(layout.show(change.path())),
        change.throughHardLink());
  }

  Damage at(int index, Harm harm, String name, String effect, boolean throughHardLink) {
    boolean known = index >= 0 && index < trace.size();
    return new Damage(
        harm,
        name,
        effect,
        known ? index : -1,
        known ? trace.get(index).site() : new Site("before any call", List.of()),
        throughHardLink);
  }

  /** Rate how well a call can explain a harm, from 0 for not at all. */
  private static int fit(Harm harm, Request request) {
    Operation operation = request.operation();
    boolean opens =
        (operation == Operation.OPEN && !request.flags().contains(Flag.PATH))
            || operation == Operation.EXEC;
    boolean writes =
        (opens && request.destructive())
            || operation == Operation.TRUNCATE
            || operation == Operation.RENAME;
    return switch (harm) {
      case CREATE, EXPOSED -> request.creates() ? 2 : 0;
      case OVERWRITE -> writes ? 2 : 0;
      case ADOPT -> writes || request.creates() ? 2 : 0;
      case DELETE ->
          operation == Operation.UNLINK
                  || operation == Operation.RMDIR
                  || operation == Operation.RENAME
              ? 2
              : 0;
      case ATTRIBUTES ->
          opens
              ? 1
              : EnumSet.of(
                          Operation.CHMOD,
                          Operation.CHOWN,
                          Operation.UTIMES,
                          Operation.SETXATTR,
                          Operation.LINK)
                      .contains(operation)
                  ? 2
                  : 0;
      case READ -> !opens ? 0 : writes ? 1 : 2;
      default -> operation == Operation.OPEN ? 2 : 0;
    };
  }
}
