package dev.swaprace.internal.moves;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/** Take an entry away. */
final class Remove implements Move {
  @Override
  public String name() {
    return "remove";
  }

  @Override
  public boolean byDefault() {
    return false;
  }

  @Override
  public List<String> variants(Opening opening) {
    return Moves.when(
        opening.kind() != Kind.MISSING
            && (opening.role() == Role.LEAF || opening.role() == Role.PARENT));
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.replaceWith(Kind.MISSING);
  }
}
