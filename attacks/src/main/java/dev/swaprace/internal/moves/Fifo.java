package dev.swaprace.internal.moves;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/** Replace an entry by a FIFO, on which a plain open waits for ever. */
final class Fifo implements Move {
  @Override
  public String name() {
    return Moves.FIFO;
  }

  @Override
  public List<String> variants(Opening opening) {
    return Moves.when(Moves.leafOf(opening, Operation.OPEN));
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.replaceWith(Kind.FIFO);
  }
}
