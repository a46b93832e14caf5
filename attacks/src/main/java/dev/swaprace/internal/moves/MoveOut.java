package dev.swaprace.internal.moves;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/** Move a directory to the outside just before the target climbs out of it. */
final class MoveOut implements Move {
  @Override
  public String name() {
    return "move-out";
  }

  @Override
  public List<String> variants(Opening opening) {
    return Moves.when(opening.role() == Role.CLIMBED && opening.kind() == Kind.DIRECTORY);
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.moveOut();
  }

  @Override
  public boolean plantable() {
    return false;
  }
}
