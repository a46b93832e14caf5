package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;

/** Find a decoy that was removed or moved away. */
final class Delete implements DecoyHarm {
  @Override
  public Harm harm() {
    return Harm.DELETE;
  }

  @Override
  public String title() {
    return "deletes a file outside the root";
  }

  @Override
  public int fit(Request request) {
    return switch (request.operation()) {
      case UNLINK, RMDIR, RENAME -> 2;
      default -> 0;
    };
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.DECOY)) {
      // What only went along with its directory was not deleted by itself.
      if (file.wasRemoved()
          && (file.parentRemains() || file.saw(Inotify.GONE) || run.decoys().lostEvents())) {
        blame.file(this, "deleted", file.path);
      }
    }
  }
}
