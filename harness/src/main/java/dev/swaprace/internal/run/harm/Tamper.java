package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;

/**
 * Find a file with changed content that the target read, ran or put out of reach.
 *
 * @param wasRewritten whether the target then wrote to that file
 */
record Tamper(boolean wasRewritten) implements HarmKind {
  Tamper() {
    this(false);
  }

  @Override
  public Harm harm() {
    return Harm.TAMPER;
  }

  @Override
  public String title() {
    return "uses content that was changed after its check";
  }

  @Override
  public Severity severity() {
    return Severity.ERROR;
  }

  @Override
  public int cwe(Timing timing) {
    return 367;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return "open the file once, and check and use the same bytes; or copy it out of reach first,"
        + " and check the copy";
  }

  @Override
  public boolean needsDefeatedCheck() {
    return true;
  }

  @Override
  public int fit(Request request) {
    return request.opens() ? 2 : request.passesOn() ? 1 : 0;
  }

  @Override
  public void find(Evidence run, Blame blame) {
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.TAMPERED)) {
      if (file.wasRead()
          || run.trace().stream()
              .anyMatch(call -> call.publishes(file.path, file.before.inode()))) {
        new Tamper(file.saw(Inotify.MODIFY)).blame(file, blame);
      }
    }
  }

  void blame(DecoyStates.Compared file, Blame blame) {
    blame.file(this, "used the changed", file.path);
  }
}
