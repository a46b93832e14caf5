package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;

/** Find a decoy whose mode, owner, times, links or extended attributes were set. */
final class Attributes implements DecoyHarm {
  @Override
  public Harm harm() {
    return Harm.ATTRIBUTES;
  }

  @Override
  public String title() {
    return "changes the attributes of a file outside the root";
  }

  @Override
  public int fit(Request request) {
    return switch (request.operation()) {
      case CHMOD, CHOWN, UTIMES, SETXATTR, LINK -> 2;
      default -> request.opens() ? 1 : 0;
    };
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.DECOY)) {
      if ((file.wasRemoved() || !file.isSameFile())
          ? wereSetFirst(file, run)
          : (file.saw(Inotify.ATTRIB) || file.ownershipChanged() || changedOtherwise(file))) {
        blame.inode(this, "changed the attributes of", file);
      }
    }
  }

  /**
   * A later rename or delete must not hide the change. It gives the same event, so a call must show
   * it.
   */
  private static boolean wereSetFirst(DecoyStates.Compared file, Evidence run) {
    return file.saw(Inotify.ATTRIB)
        && run.trace().stream()
            .anyMatch(
                call ->
                    Request.setsAttributes(call.operation())
                        && !call.failed()
                        && call.subject().inode() == file.before.inode());
  }

  /**
   * To set only the time of modification counts as a write, which no directory can otherwise get.
   */
  private static boolean changedOtherwise(DecoyStates.Compared file) {
    if (file.before.isDirectory()) {
      return file.saw(Inotify.MODIFY);
    }
    return !file.wasRewritten()
        && (file.after.changed() != file.before.changed()
            || file.after.links() != file.before.links());
  }
}
