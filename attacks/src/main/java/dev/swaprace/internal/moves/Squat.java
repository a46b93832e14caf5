package dev.swaprace.internal.moves;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Operation;
import dev.swaprace.model.Reach;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.ArrayList;
import java.util.List;

/** In a sticky directory, create the file or directory just before the target does. */
final class Squat implements Move {
  @Override
  public String name() {
    return "squat";
  }

  @Override
  public List<String> variants(Opening opening) {
    List<String> variants = new ArrayList<>();
    if (opening.reach() == Reach.STICKY && opening.kind() == Kind.MISSING) {
      if (Moves.leafOf(opening, Operation.OPEN)) {
        variants.add("file");
      }
      if (Moves.leafOf(opening, Operation.MKDIR)) {
        variants.add("directory");
      }
    }
    return variants;
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.squat(variant.equals("directory") ? Kind.DIRECTORY : Kind.FILE);
  }
}
