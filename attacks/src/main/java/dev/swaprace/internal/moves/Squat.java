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
    return opening.role() == Role.PARENT || opening.operation().equals(Optional.of(Operation.MKDIR))
        ? List.of("directory")
        : List.of("file", "directory");
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    if (variant.equals(Moves.TAKE_OVER)) {
      return Moves.full(entry).takeOver();
    }
    if (variant.equals(Moves.TWIN)) {
      return Moves.full(entry).squatAsLeftover();
    }
    if (variant.equals(Moves.SOCKET_SQUAT) || variant.equals(Moves.FIFO_SQUAT)) {
      // A private mode passes the most checks.
      return Moves.full(entry)
          .squat(variant.equals(Moves.FIFO_SQUAT) ? Kind.FIFO : Kind.OTHER, 0600);
    }
    Kind kind = variant.startsWith("directory") ? Kind.DIRECTORY : Kind.FILE;
    // The attacker can open it up once the target has seen its mode.
    return variant.endsWith(Moves.PRIVATE)
        ? Moves.full(entry).squat(kind, kind == Kind.DIRECTORY ? 0700 : 0600)
        : entry.squat(kind);
  }

  @Override
  public Optional<Kind> restorableAs() {
    return Optional.of(Kind.DIRECTORY);
  }

  @Override
  public boolean isPlainest(String variant) {
    return !variant.endsWith(Moves.PRIVATE) && !variant.equals(Moves.TWIN);
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return variant.equals(Moves.TAKE_OVER)
        ? new Wording("replace", entry, "by its own directory")
        : new Wording(
            name(),
            entry,
            variant.equals(Moves.TWIN)
                ? "with a file like the one that the target leaves there"
                : variant.replace("+", ", "));
  }
}
