package dev.swaprace.internal.moves;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * In a sticky directory, create a file or directory before the target does, or where it looks for
 * one.
 */
final class Squat implements Move {
  @Override
  public String name() {
    return Moves.SQUAT;
  }

  @Override
  public List<String> variants(Opening opening) {
    if (opening.reach() != Reach.STICKY || opening.kind() != Kind.MISSING) {
      return List.of();
    }
    boolean directory =
        opening.role() == Role.PARENT || opening.operation().equals(Optional.of(Operation.MKDIR));
    return Stream.of(State.Squat.FILE, State.Squat.DIRECTORY)
        .skip(directory ? 1 : 0)
        .map(State::variant)
        .toList();
  }

  /** A script may name no variant. */
  private State.Squat state(String variant) {
    return State.of(name(), variant) instanceof State.Squat squat ? squat : State.Squat.FILE;
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return switch (state(variant)) {
      case FILE -> entry.squat(Kind.FILE);
      case DIRECTORY -> entry.squat(Kind.DIRECTORY);
      case PRIVATE_FILE -> Moves.full(entry).squat(Kind.FILE, 0600);
      case PRIVATE_DIRECTORY -> Moves.full(entry).squat(Kind.DIRECTORY, 0700);
      case TWIN -> Moves.full(entry).squatAsLeftover();
      // A private mode passes the most checks.
      case SOCKET -> Moves.full(entry).squat(Kind.OTHER, 0600);
      case FIFO -> Moves.full(entry).squat(Kind.FIFO, 0600);
      case TAKE_OVER -> Moves.full(entry).takeOver();
    };
  }

  @Override
  public Optional<Kind> restorableAs() {
    return Optional.of(Kind.DIRECTORY);
  }

  @Override
  public boolean isPlainest(String variant) {
    return !Set.of(State.Squat.PRIVATE_FILE, State.Squat.PRIVATE_DIRECTORY, State.Squat.TWIN)
        .contains(state(variant));
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return switch (state(variant)) {
      case TAKE_OVER -> new Wording("replace", entry, "by its own directory");
      case TWIN ->
          new Wording(name(), entry, "with a file like the one that the target leaves there");
      case PRIVATE_FILE -> new Wording(name(), entry, "file, private");
      case PRIVATE_DIRECTORY -> new Wording(name(), entry, "directory, private");
      default -> new Wording(name(), entry, variant);
    };
  }
}
