package dev.swaprace.internal.moves;

import dev.swaprace.internal.model.schedule.Recipe;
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
    return switch (variant) {
      case Moves.INSIDE_LINK -> Moves.full(entry).linkInside();
      case Moves.FILLED -> Moves.full(entry).fill();
      default -> entry.replaceWith(Moves.toggledTo(variant).orElseThrow());
    };
  }

  @Override
  public int weight() {
    return 0;
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return switch (variant) {
      case "missing" -> new Wording("remove", entry, "");
      case Moves.INSIDE_LINK ->
          new Wording("link", entry, "to a copy in " + Recipe.WAY + " beside it");
      case Moves.FILLED -> new Wording("add", "a file to " + entry, "");
      default -> new Wording("make", entry, variant);
    };
  }
}
