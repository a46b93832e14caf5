package dev.swaprace.internal.moves;

import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/**
 * Put the real entry back, which defeats a second check. It fits only after another move, so the
 * planners place it.
 */
final class Restore implements Move {
  @Override
  public String name() {
    return Moves.RESTORE;
  }

  @Override
  public List<String> variants(Opening opening) {
    return List.of();
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.restore();
  }

  @Override
  public boolean restores() {
    return true;
  }

  @Override
  public boolean plantable() {
    return false;
  }

  @Override
  public int weight() {
    return 4;
  }
}
