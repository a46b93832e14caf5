package dev.swaprace.internal.run;

import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.model.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Number the calls of one run that have the same operation and name. An attack can make code poll
 * until a deadline, and how often is then up to the clock. So only the first tries are counted, and
 * the call that comes after the wait has the same number in every run.
 */
final class Occurrences {
  private static final int COUNTED_TRIES = 16;

  /** Count the tries of one call that the clean run lacks, with the number of the latest. */
  private static final class Tries {
    int count;
    int number;
  }

  private final Plan plan;
  private final Map<CallKey, Integer> counts = new HashMap<>();
  private final Map<Object, Tries> tries = new HashMap<>();

  Occurrences(Plan plan) {
    this.plan = plan;
  }

  /** Give the number of a new call, which finds a kind of file at a name. */
  int next(Request request, EntryName name, Kind found) {
    CallKey any = new CallKey(request.operation(), name, 0);
    int number = counts.getOrDefault(any, 0) + 1;
    if (mayBeATry(request, name, number)) {
      Tries same =
          tries.computeIfAbsent(List.of(any, request.flags(), found), unused -> new Tries());
      if (++same.count > COUNTED_TRIES) {
        return same.number;
      }
      same.number = number;
    }
    counts.put(any, number);
    return number;
  }

  private boolean mayBeATry(Request request, EntryName name, int number) {
    return !plan.schedule().actions().isEmpty()
        && !plan.scripted()
        && request.paths().size() == 1
        && !plan.sites().containsKey(new CallKey(request.operation(), name, number));
  }
}
