package dev.swaprace.internal.moves;

import dev.swaprace.internal.model.schedule.Recipe;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Kind;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/**
 * Make or remove a name just before a call, to send the target down its other branch. The search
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
    return switch (state(variant)) {
      case FILE -> entry.replaceWith(Kind.FILE);
      case DIRECTORY -> entry.replaceWith(Kind.DIRECTORY);
      case MISSING -> entry.replaceWith(Kind.MISSING);
      case FIFO -> entry.replaceWith(Kind.FIFO);
      case FILLED -> Moves.full(entry).fill();
      case INSIDE_LINK -> Moves.full(entry).linkInside();
    };
  }

  private static State.Toggle state(String variant) {
    return Words.parse(State.Toggle.class, "kind of entry", variant);
  }

  @Override
  public int weight() {
    return 0;
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return switch (state(variant)) {
      case MISSING -> new Wording("remove", entry, "");
      case INSIDE_LINK -> new Wording("link", entry, "to a copy in " + Recipe.WAY + " beside it");
      case FILLED -> new Wording("add", "a file to " + entry, "");
      default -> new Wording("make", entry, variant);
    };
  }
}
