package dev.swaprace.internal.moves;

import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.List;
import java.util.Optional;

/**
 * Make a rename or a link fail as it does when its two places are on different file systems. The
 * search places it.
 */
final class Exdev implements Move {
  private final Fail failure = new Fail();

  @Override
  public String name() {
    return Moves.EXDEV;
  }

  @Override
  public boolean changesEntry() {
    return false;
  }

  @Override
  public List<String> variants(Opening opening) {
    return List.of();
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    return failure.apply(name(), entry);
  }

  @Override
  public boolean plantable() {
    return false;
  }

  @Override
  public int weight() {
    return 0;
  }

  @Override
  public Optional<String> needs(String variant) {
    return Optional.of("the two places to be on different file systems");
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return failure.describe(name(), entry, decoy, planted);
  }
}
