package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Lookup;
import dev.swaprace.internal.model.call.Spelling;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.model.Operation;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Find the calls that open a directory only to sync, lock or identify it, or that enter one and
 * then go on by absolute paths. A decoy comes to no harm that way, so they are looks rather than
 * uses.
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
    return Stream.concat(
        clean.trace().stream()
            .filter(call -> call.request().opens() && idle.contains(call.subject().name())),
        unusedEntries(clean.trace()));
  }

  private static Stream<Call> unusedEntries(List<Call> trace) {
    boolean goesByItsDirectory =
        trace.stream()
            .dropWhile(call -> call.operation() != Operation.CHDIR)
            .flatMap(call -> call.request().paths().stream())
            .anyMatch(path -> path.spelling() == Spelling.CWD_RELATIVE);
    return trace.stream()
        .filter(call -> call.operation() == Operation.CHDIR && !goesByItsDirectory);
  }
}
