package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;

/** Find a write, or a change of attributes, that reached a decoy through its hard link. */
record ThroughHardLink(HarmKind plain) implements DecoyHarm {
  @Override
  public Harm harm() {
    return plain.harm();
  }

  @Override
  public String title() {
    return plain.title() + ", through a hard link";
  }

  @Override
  public Severity severity() {
    return Severity.WARNING;
  }

  @Override
  public int cwe(Timing timing) {
    return 62;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "write a new file and rename it into place, or refuse a file whose link count is above"
        + " 1";
  }

  @Override
  public List<String> caveats() {
    return List.of(
        "It takes a hard link to another user's file, which fs.protected_hardlinks forbids on most"
            + " systems.");
  }

  @Override
  public int fit(Request request) {
    // To move or add a name does nothing to the file behind it.
    return request.passesOn() ? 0 : plain.fit(request);
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.HARD_LINKED)) {
      if (file.after.inode() != file.before.inode()) {
        continue;
      }
      if (harm() == Harm.OVERWRITE && file.wasWritten()) {
        blame.inode(this, "overwrote", file);
      } else if (harm() == Harm.ATTRIBUTES
          && !file.wasWritten()
          && attributesChanged(file, run.trace())) {
        blame.inode(this, "changed the attributes of", file);
      }
    }
  }

  /**
   * Linking, renaming and unlinking the other name all change the file's ctime, and none is harm.
   */
  private static boolean attributesChanged(DecoyStates.Compared file, List<Call> trace) {
    return file.ownershipChanged()
        || file.after.modified() != file.before.modified()
        || (file.saw(Inotify.ATTRIB)
            && file.after.links() == file.before.links()
            && trace.stream().noneMatch(call -> call.operation() == Operation.LINK));
  }
}
