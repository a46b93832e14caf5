package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Fs;
import dev.swaprace.model.Harm;
import java.util.Set;
import java.util.TreeSet;

/** Find a new name among the decoys, even one that came and went. */
final class Create implements DecoyHarm {
  @Override
  public Harm harm() {
    return Harm.CREATE;
  }

  @Override
  public String title() {
    return "creates a file outside the root";
  }

  @Override
  public int fit(Request request) {
    return request.creates() ? 2 : 0;
  }

  @Override
  public void find(Evidence run, Blame blame) {
    Set<String> created = new TreeSet<>(run.decoys().arrivedIn(Decoys.Use.DECOY));
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.DECOY)) {
      if (!file.wasRemoved()
          && file.after.isDirectory()
          && file.after.modified() != file.before.modified()) {
        Fs.names(file.path).forEach(name -> created.add(file.path + "/" + name));
      }
    }
    created.removeIf(run.decoys()::isAttackers);
    created.forEach(path -> blame.file(this, "created", path));
  }
}
