package dev.swaprace.internal.judge;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.CallKey;
import dev.swaprace.internal.model.call.Site;
import dev.swaprace.internal.run.RunResult;
import java.util.List;
import java.util.stream.IntStream;

/** Name the call that tells a move from the real thing, and keeps it out. */
record Guard(CallKey key, Site site) {
  static Guard of(Call call) {
    return new Guard(call.key(), call.site());
  }

  /** Find it in a run, or give -1. That run may have taken another branch. */
  int indexIn(RunResult run) {
    List<Call> trace = run.trace();
    return IntStream.range(0, trace.size())
        .filter(index -> trace.get(index).key().equals(key))
        .filter(index -> trace.get(index).site().stack().equals(site.stack()))
        .findFirst()
        .orElse(-1);
  }
}
