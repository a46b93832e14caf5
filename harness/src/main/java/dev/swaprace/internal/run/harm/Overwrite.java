package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import java.util.List;

/** Find a decoy that was written to or replaced. */
final class Overwrite implements DecoyHarm {
  @Override
  public Harm harm() {
    return Harm.OVERWRITE;
  }

  @Override
  public String title() {
    return "overwrites a file outside the root";
  }

  @Override
  public int fit(Request request) {
    // The kernel reports a new time of last change, when that alone is set, as a write.
    return request.writes() ? 2 : request.operation() == Operation.UTIMES ? 1 : 0;
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.DECOY)) {
      if (file.wasRemoved() ? wasWrittenFirst(file, run) : file.wasRewritten()) {
        blame(file, blame);
      }
    }
  }

  void blame(DecoyStates.Compared file, Blame blame) {
    blame.inode(this, "overwrote", file);
  }

  /** A later rename or delete must not hide a write. */
  private static boolean wasWrittenFirst(DecoyStates.Compared file, Evidence run) {
    if (!file.saw(Inotify.MODIFY)) {
      return false;
    }
    long inode = file.before.inode();
    List<Call> done = run.trace().stream().filter(call -> !call.failed()).toList();
    List<Call> writers =
        done.stream()
            .filter(call -> call.request().writes() && call.operation() != Operation.RENAME)
            .filter(call -> call.subject().reached().equals(file.path))
            .toList();
    // The event may be that of a new file of the same name, as in a log that is rotated.
    return (!writers.isEmpty()
            && writers.stream().allMatch(call -> call.subject().inode() == inode))
        || writers.stream()
            .anyMatch(
                call ->
                    call.subject().inode() == inode
                        && call.request().flags().contains(Flag.TRUNCATE))
        || done.stream()
            .filter(
                call ->
                    call.operation() == Operation.RENAME && call.lookups().get(0).inode() == inode)
            .map(call -> Fs.lstat(call.lookups().get(1).reached()))
            .anyMatch(now -> now.inode() == inode && now.modified() != file.before.modified());
  }
}
