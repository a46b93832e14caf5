package dev.swaprace.internal.run.harm;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.call.Step;
import dev.swaprace.internal.model.fix.Fixes;
import dev.swaprace.internal.model.fix.Language;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.model.options.AttackerUser;
import dev.swaprace.internal.run.watch.DecoyStates;
import dev.swaprace.internal.run.watch.Decoys;
import dev.swaprace.internal.system.linux.Inotify;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Severity;
import dev.swaprace.model.Timing;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Find a write into what the attacker squatted, a read of it or a connection to it. It is an error
 * where the target could have seen that it is another user's.
 */
record Adopt(AttackerUser attacker) implements HarmKind {
  @Override
  public Harm harm() {
    return Harm.ADOPT;
  }

  @Override
  public String title() {
    return "uses something that the attacker made as its own";
  }

  @Override
  public Severity severity() {
    return attacker == AttackerUser.OTHER_USER ? Severity.ERROR : Severity.WARNING;
  }

  @Override
  public int cwe(Timing timing) {
    return 377;
  }

  @Override
  public String fix(Language language, Shape shape) {
    return shape == Shape.TEMP_READ
        ? Fixes.of(language, shape)
        : "check the owner and the mode on the descriptor if the name must be fixed, and else "
            + Fixes.of(language, shape.isTemporary() ? shape : Shape.TEMP_FILE);
  }

  @Override
  public int fit(Request request) {
    return request.writes() || request.creates() ? 2 : request.opens() ? 1 : 0;
  }

  @Override
  public List<String> caveats() {
    return attacker == AttackerUser.SAME_USER ? List.of(OWNERS) : List.of();
  }

  @Override
  public void find(Evidence run, Blame blame) {
    Set<String> written = new LinkedHashSet<>(run.decoys().arrivedIn(Decoys.Use.SQUATTED));
    for (DecoyStates.Compared file : run.decoys().usedAs(Decoys.Use.SQUATTED)) {
      if (concerns(run, file.path)
          && run.trace().stream()
              .anyMatch(call -> call.publishes(file.path, file.before.inode()))) {
        blame.file(this, "took", file.path);
      }
      if (file.before.kind() == Kind.OTHER && concerns(run, file.path)) {
        findConnections(file, run, blame);
      }
      if (file.before.kind() != Kind.FILE && file.before.kind() != Kind.FIFO) {
        continue;
      }
      if (file.saw(Inotify.MODIFY)
          || (file.before.kind() == Kind.FILE && file.isSameFile() && file.wasWritten())) {
        written.add(file.path);
      } else if (file.wasRead() && concerns(run, file.path)) {
        blame.file(this, "read", file.path);
      }
    }
    written.stream()
        .filter(path -> concerns(run, path) && !run.ownership().isOutOfOthersHands(path))
        .forEach(path -> blame.file(this, "wrote", path));
  }

  /** Nobody listens on the socket, so the trace is the evidence. */
  private void findConnections(DecoyStates.Compared socket, Evidence run, Blame blame) {
    for (int index = 0; index < run.trace().size(); index++) {
      Call call = run.trace().get(index);
      Step reached = call.subject().last();
      if (call.operation() == Operation.CONNECT
          && call.injected() == 0
          && reached != null
          && reached.isAttackers()
          && call.subject().inode() == socket.before.inode()) {
        blame.call(this, index, reached.entry(), "connected to " + blame.show(socket.path));
      }
    }
  }

  private boolean concerns(Evidence run, String path) {
    return run.territories().of(run.territories().name(path)).attacker() == attacker;
  }
}
