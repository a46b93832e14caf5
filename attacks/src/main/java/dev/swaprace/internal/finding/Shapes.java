package dev.swaprace.internal.finding;

import dev.swaprace.internal.judge.Judge;
import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.EntryName;
import dev.swaprace.internal.model.call.Flag;
import dev.swaprace.internal.model.fix.Shape;
import dev.swaprace.internal.run.RunResult;
import dev.swaprace.internal.run.harm.HarmDone;
import dev.swaprace.internal.run.sandbox.Territory;
import dev.swaprace.model.Harm;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Role;
import java.util.stream.Stream;

/** Tell the shape of a bug from a run that shows it, so that its remedy fits. */
final class Shapes {
  private Shapes() {}

  static Shape of(HarmDone done, RunResult run, Identities identities) {
    Call call = done.call() < 0 ? null : run.trace().get(done.call());
    EntryName moved =
        run.fired().isEmpty() ? done.entry() : Judge.carrierOf(done, run).action().entry();
    Territory territory = moved == null ? null : run.territories().find(moved);
    if (call == null || moved == null || territory == null) {
      return Shape.BENEATH;
    }
    if (territory.reach() == Reach.STICKY && moved.isInside()) {
      return inSharedDirectory(moved, call, run);
    }
    Harm harm = done.kind().harm();
    if (identities.isWalked(moved) && (harm == Harm.READ || harm == Harm.DELETE)) {
      return identities.deletesWhatItWalks()
          ? Shape.REMOVE
          : harm == Harm.READ ? Shape.WALK : Shape.PRUNE;
    }
    if (harm == Harm.DELETE && removesATree(call, run)) {
      return Shape.REMOVE;
    }
    // To follow no link at the last name is enough only if no directory on the way can be swapped.
    boolean onlyLeaf =
        moved.equals(call.subject().name())
            && call.subject().kind() != Kind.DIRECTORY
            && call.steps().stream()
                .noneMatch(step -> step.role() == Role.PARENT && step.inReach());
    if (call.operation() == Operation.RENAME) {
      return Shape.MOVE_BENEATH;
    }
    return switch (harm) {
      case ATTRIBUTES -> onlyLeaf ? Shape.MODE : Shape.MODE_BENEATH;
      case READ -> onlyLeaf ? Shape.READ : Shape.READ_BENEATH;
      default -> ofChange(call, run, onlyLeaf);
    };
  }

  private static Shape inSharedDirectory(EntryName moved, Call call, RunResult run) {
    if (isUsedAsDirectory(moved, run)) {
      return Shape.TEMP_DIRECTORY;
    }
    boolean onlyRead =
        call.request().opens()
            && run.trace().stream()
                .noneMatch(other -> other.step(moved) != null && other.request().destructive());
    return onlyRead ? Shape.TEMP_READ : Shape.TEMP_FILE;
  }

  private static Shape ofChange(Call call, RunResult run, boolean onlyLeaf) {
    if (call.request().flags().contains(Flag.APPEND)) {
      return onlyLeaf ? Shape.APPEND : Shape.APPEND_BENEATH;
    }
    if (onlyLeaf) {
      return Shape.FILE;
    }
    return onlyDeletes(call, run) ? Shape.DELETE_BENEATH : Shape.BENEATH;
  }

  private static Stream<Call> onItsLine(Call call, RunResult run) {
    return run.trace().stream().filter(other -> other.site().label().equals(call.site().label()));
  }

  /** A library's removal walks only what it finds full, so the clean run may show no walk. */
  private static boolean removesATree(Call call, RunResult run) {
    return call.site().hasLine()
        && onItsLine(call, run).anyMatch(other -> other.operation() == Operation.RMDIR)
        && onItsLine(call, run)
            .anyMatch(other -> other.request().opens() && other.subject().kind() == Kind.DIRECTORY);
  }

  /** A line that replaces a file may delete it first. */
  private static boolean onlyDeletes(Call call, RunResult run) {
    return call.operation() == Operation.UNLINK
        && onItsLine(call, run)
            .filter(other -> other.request().destructive())
            .allMatch(other -> other.operation() == Operation.UNLINK);
  }

  private static boolean isUsedAsDirectory(EntryName entry, RunResult run) {
    return !entry.parent().isTop()
        || run.trace().stream()
            .anyMatch(
                call ->
                    entry.holds(call.subject().name())
                        && (call.operation() == Operation.MKDIR
                            || !entry.equals(call.subject().name())));
  }
}
