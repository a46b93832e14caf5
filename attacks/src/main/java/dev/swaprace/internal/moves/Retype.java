package dev.swaprace.internal.moves;

import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;

/** Turn a directory into a file, or anything else into a directory. */
final class Retype implements Move {
  @Override
  public String name() {
    return "retype";
  }

  @Override
  public boolean byDefault() {
    return false;
  }

  @Override
  public List<String> variants(Opening opening) {
    if (opening.role() != Role.LEAF && opening.role() != Role.PARENT) {
      return List.of();
    }
    return opening.kind() == Kind.MISSING ? List.of("file", "directory") : List.of("");
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return entry.replaceWith(
        variant.equals("file") || (variant.isEmpty() && entry.kind() == Kind.DIRECTORY)
            ? Kind.FILE
            : Kind.DIRECTORY);
  }
}
