package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.List;

/** Find a write into a file or directory that the attacker squatted. */
final class Adopt implements HarmKind {
  @Override
  public Harm harm() {
    return Harm.ADOPT;
  }

  @Override
  public String title() {
    return "writes into something that the attacker made";
  }

  @Override
  public Severity severity() {
    return Severity.WARNING;
  }

  @Override
  public int cwe(Timing timing) {
    return 377;
  }

  @Override
  public String fix(Language language, boolean throughLeaf) {
    return "create with O_EXCL or a checked mkdir, on a random name, and treat \"exists\" as an"
        + " error";
  }

  @Override
  public int fit(Request request) {
    return request.writes() || request.creates() ? 2 : 0;
  }

  @Override
  public List<String> caveats() {
    return List.of(OWNERS);
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.SQUATTED)) {
      if (file.before.kind() == Kind.FILE
          && (file.saw(Inotify.MODIFY)
              || (file.after.inode() == file.before.inode() && file.after.size() > 0))) {
        blame.file(this, "wrote", file.path);
      }
    }
    run.decoys().arrivedIn(Decoys.Use.SQUATTED).forEach(path -> blame.file(this, "wrote", path));
  }
}
