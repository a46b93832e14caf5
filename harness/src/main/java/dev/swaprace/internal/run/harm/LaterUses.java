package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Go on watching the decoys that a target has opened and not yet used when its moves are undone. It
 * may have handed the descriptor to its caller, as a stream or inside an object.
 */
public final class LaterUses {
  private record Unused(DecoyStates.Compared file, Decoys.Use use) {}

  private final Inotify inotify;
  private final Blame blame;
  private final List<Unused> unused = new ArrayList<>();

  /** Start to watch, while each decoy is still at its path. */
  public LaterUses(Evidence run, Blame blame, Inotify inotify) {
    this.inotify = inotify;
    this.blame = blame;
    Set<Long> opened =
        run.trace().stream()
            .filter(call -> call.request().opens() && !call.failed())
            .map(call -> call.subject().inode())
            .collect(Collectors.toSet());
    for (Decoys.Use use : List.of(Decoys.Use.DECOY, Decoys.Use.TAMPERED)) {
      for (DecoyStates.Compared file : run.decoys().usedAs(use)) {
        if (opened.contains(file.before.inode()) && !file.wasRead() && !file.wasRewritten()) {
          inotify.watch(file.path, Inotify.OPEN | Inotify.ACCESS | Inotify.MODIFY);
          unused.add(new Unused(file, use));
        }
      }
    }
  }

  /** Say whether the rest of the target's run can still do harm. */
  public boolean arePossible() {
    return !unused.isEmpty();
  }

  /** Blame what has been done since. Whoever opens a decoy anew has not used that descriptor. */
  public void end() {
    Inotify.Events events = inotify.take();
    unused.stream()
        .filter(each -> !events.saw(each.file().path, Inotify.OPEN))
        .forEach(each -> blame(each, events));
  }

  private void blame(Unused decoy, Inotify.Events events) {
    DecoyStates.Compared file = decoy.file();
    boolean wasRead = events.saw(file.path, Inotify.ACCESS);
    if (decoy.use() == Decoys.Use.TAMPERED) {
      if (wasRead) {
        new Tamper().blame(file, blame);
      }
    } else if (events.saw(file.path, Inotify.MODIFY)) {
      new Overwrite().blame(file, blame);
    } else if (wasRead) {
      new Read().blame(file, blame);
    }
  }
}
