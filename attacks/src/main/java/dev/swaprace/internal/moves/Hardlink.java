package dev.swaprace.internal.moves;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;
import java.util.Optional;

/** Replace a file by a hard link to a decoy. */
final class Hardlink implements Move {
  @Override
  public String name() {
    return Moves.HARDLINK;
  }

  @Override
  public List<String> variants(Opening opening) {
    return Moves.when(
        (opening.kind() == Kind.FILE || opening.kind() == Kind.MISSING)
            && Moves.leafOf(
                opening,
                Operation.OPEN,
                Operation.TRUNCATE,
                Operation.CHMOD,
                Operation.CHOWN,
                Operation.UTIMES,
                Operation.SETXATTR));
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.hardLink();
  }

  @Override
  public Optional<Kind> restorableAs() {
    return Optional.of(Kind.FILE);
  }

  @Override
  public boolean usuallyForbidden() {
    return true;
  }
}
