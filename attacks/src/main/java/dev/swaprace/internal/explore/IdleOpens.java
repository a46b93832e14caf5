package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.run.RunResult;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Find the calls that open a directory only to sync, lock or identify it. A decoy comes to no harm
 * that way, so they are looks rather than uses.
 */
final class IdleOpens {
  private IdleOpens() {}

  static Stream<Call> in(RunResult clean) {
    Set<EntryName> idle = new HashSet<>(clean.seen().onlyOpened());
    for (Call call : clean.trace()) {
      for (Lookup lookup : call.lookups()) {
        // A call that gets into a directory without looking it up goes by a descriptor.
        idle.removeIf(directory -> directory.holds(lookup.name()) && call.step(directory) == null);
      }
    }
    return clean.trace().stream()
        .filter(call -> call.request().opens() && idle.contains(call.subject().name()));
  }
}
