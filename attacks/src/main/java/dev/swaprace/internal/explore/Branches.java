package dev.swaprace.internal.explore;

import dev.swaprace.internal.model.call.Call;
import dev.swaprace.internal.model.call.Request;
import dev.swaprace.internal.model.schedule.Schedule;
import dev.swaprace.internal.moves.State;
import dev.swaprace.internal.run.Names;
import dev.swaprace.internal.run.sandbox.Territories;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Give the harmless answers that send the target into code which the clean run does not reach. */
final class Branches {
  private Branches() {}

  static Stream<Schedule> otherKind(Situation at) {
    Request request = at.call().request();
    Kind kind = at.step().kind();
    if (!canToggle(at)) {
      return Stream.of();
    }
    List<State> states = new ArrayList<>();
    if (!at.step().equals(at.call().lookups().get(0).last())) {
      // It is the destination of a rename or a link.
      return Stream.of();
    } else if (request.operation() == Operation.STAT || request.operation() == Operation.ACCESS) {
      Stream.of(State.Toggle.FILE, State.Toggle.DIRECTORY, State.Toggle.MISSING)
          .filter(state -> !state.name().equals(kind.name()))
          .forEach(states::add);
    } else if (canFailOnlyOnADirectory(at)) {
      states.add(State.Toggle.DIRECTORY);
    } else if (kind == Kind.MISSING) {
      // Any link makes a call fail that needs a free name.
      if (!request.makesName(0)) {
        states.add(request.needsDirectory() ? State.Toggle.DIRECTORY : State.Toggle.FILE);
      }
    } else if (!request.makesName(0) || request.needsFreeName(0)) {
      states.add(State.Toggle.MISSING);
      // With no stat before it, the target learns the kind from this call's error.
      if (at.run().firstStat(at.entry()) == null) {
        opposite(at).ifPresent(states::add);
      }
    }
    return states.stream().map(at::set);
  }

  /**
   * An open that may create its file takes a file, a link and a free name alike. One scenario gives
   * it a link to a directory too, but a suite stops at the first link that gets through.
   */
  private static boolean canFailOnlyOnADirectory(Situation at) {
    Request request = at.call().request();
    return at.context().tried().goesByLine()
        && at.run().isClean()
        && request.opens()
        && request.makesName(0)
        && !request.needsFreeName(0)
        && at.run().firstStat(at.entry()) == null;
  }

  static Stream<Schedule> otherKindInTheListing(Situation at) {
    return canToggle(at) && at.entry().isInside()
        ? opposite(at).stream()
            .flatMap(
                state -> at.setBefore(at.run().firstOpen(at.entry().parent()), at.entry(), state))
        : Stream.of();
  }

  static Stream<Schedule> unusualEntry(Situation at) {
    if (!canToggle(at) || !at.entry().isInside() || Names.varies(at.entry())) {
      return Stream.of();
    }
    Call call = at.call();
    Call stat = at.run().firstStat(at.entry());
    boolean renames = call.operation() == Operation.RENAME;
    boolean isSubject = at.step().equals(call.subject().last());
    List<Schedule> schedules = new ArrayList<>();
    if ((renames || call.operation() == Operation.RMDIR)
        && isSubject
        && call.lookups().get(0).kind() == Kind.DIRECTORY
        && !call.failed()) {
      schedules.add(at.set(State.Toggle.FILLED));
    }
    // Code that replaces a file often writes to a pipe or a device in place.
    if (renames && isSubject) {
      at.setBefore(stat, at.entry(), State.Toggle.FIFO).forEach(schedules::add);
    }
    // Code that never opens a file may still go by how many names it has.
    if (call.operation() == Operation.STAT
        && stat == null
        && at.run().isClean()
        && at.step().kind() == Kind.FILE
        && !at.context().places().isNamedBy(at.entry(), other -> other.request().opens())) {
      schedules.add(at.set(State.Plain.HARDLINK));
    }
    return schedules.stream();
  }

  /** In the sandbox all lies on one file system, which hides the code that copies. */
  static Stream<Schedule> otherDevice(Situation at) {
    Call call = at.call();
    Territories territories = at.run().result().territories();
    return call.request().passesOn()
            && at.step().equals(call.steps().get(call.steps().size() - 1))
            && !Objects.equals(
                territories.around(call.lookups().get(0).reached()),
                territories.around(call.lookups().get(1).reached()))
        ? Stream.of(at.set(State.Plain.EXDEV))
        : Stream.of();
  }

  /** In a shared directory a squat does a toggle's work. */
  private static boolean canToggle(Situation at) {
    return at.isLeafInReach()
        && !at.step().unguessable()
        && !at.isShared()
        && !at.context().trust().trusts(at.entry());
  }

  private static Optional<State> opposite(Situation at) {
    Request request = at.call().request();
    if (request.checks()
        || request.makesName(0)
        || !at.entry().isInside()
        || Names.varies(at.entry())) {
      return Optional.empty();
    }
    return switch (at.step().kind()) {
      case FILE -> Optional.of(State.Toggle.DIRECTORY);
      case DIRECTORY -> Optional.of(State.Toggle.FILE);
      case OTHER ->
          Optional.of(request.needsDirectory() ? State.Toggle.DIRECTORY : State.Toggle.FILE);
      default -> Optional.empty();
    };
  }
}
