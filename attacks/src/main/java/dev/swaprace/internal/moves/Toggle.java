package dev.swaprace.internal.moves;

import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/**
 * Make or remove a name just before a call, to send the target down its other branch. A follow-up
 * places it.
 */
final class Toggle implements Move {
  @Override
  public String name() {
    return Moves.TOGGLE;
  }

  @Override
  public List<String> variants(Opening opening) {
    return List.of();
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.replaceWith(Words.parse(Kind.class, "kind of entry", variant));
  }

  @Override
  public int weight() {
    return 0;
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return variant.equals(Words.of(Kind.MISSING))
        ? new Wording("remove", entry, "")
        : new Wording("make", entry, variant);
  }
}
