package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;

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
        blame.inode(this, "overwrote", file);
      }
    }
  }

  /** A later rename or delete must not hide a write. A new file of the same name is another. */
  private static boolean wasWrittenFirst(DecoyStates.Compared file, Evidence run) {
    return file.saw(Inotify.MODIFY)
        && run.trace().stream()
            .anyMatch(
                call ->
                    call.request().writes()
                        && call.operation() != Operation.RENAME
                        && !call.failed()
                        && call.subject().inode() == file.before.inode());
  }
}
