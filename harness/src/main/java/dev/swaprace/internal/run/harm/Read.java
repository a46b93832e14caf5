package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;

/** Find a decoy whose content or listing was read. */
final class Read implements DecoyHarm {
  @Override
  public Harm harm() {
    return Harm.READ;
  }

  @Override
  public String title() {
    return "reads a file or directory outside the root";
  }

  @Override
  public int fit(Request request) {
    return !request.opens() ? 0 : request.writes() ? 1 : 2;
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.DECOY)) {
      if (file.before.kind() != Kind.LINK && file.wasRead()) {
        blame(file, blame);
      }
    }
  }

  void blame(DecoyStates.Compared file, Blame blame) {
    blame.inode(this, file.before.isDirectory() ? "listed" : "read", file);
  }
}
