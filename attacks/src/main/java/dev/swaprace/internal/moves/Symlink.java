package dev.swaprace.internal.moves;

import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import dev.swaprace.model.Kind;
import dev.swaprace.model.Role;
import dev.swaprace.spi.Entry;
import dev.swaprace.spi.Move;
import dev.swaprace.spi.Opening;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Swap an entry for a symbolic link to a decoy. */
final class Symlink implements Move {
  @Override
  public String name() {
    return Moves.SYMLINK;
  }

  @Override
  public List<String> variants(Opening opening) {
    if (opening.role() == Role.CLIMBED) {
      return List.of();
    }
    List<Decoy> decoys = new ArrayList<>();
    if (opening.kind() != Kind.MISSING) {
      decoys.add(Decoy.MIRROR);
    }
    if (opening.role() == Role.LEAF) {
      // Code that follows a link may take another branch for each kind of thing that it finds
      // there.
      if (opening.kind() != Kind.FILE) {
        decoys.add(Decoy.FILE);
      }
      decoys.add(Decoy.DANGLING);
    }
    decoys.add(Decoy.EMPTY);
    if (opening.emptyFileRead() && opening.kind() != Kind.MISSING) {
      decoys.add(Decoy.FILLED);
    }
    if (opening.supplied()) {
      decoys.add(Decoy.SUPPLIED);
    }
    return decoys.stream().map(Words::of).toList();
  }

  @Override
  public boolean apply(String variant, Entry entry) {
    if (!variant.isEmpty()) {
      return entry.linkTo(Words.parse(Decoy.class, "decoy", variant));
    }
    return entry.linkTo(
        entry.kind() != Kind.MISSING
            ? Decoy.MIRROR
            : entry.role() == Role.LEAF ? Decoy.DANGLING : Decoy.EMPTY);
  }

  @Override
  public Optional<Kind> restorableAs() {
    return Optional.of(Kind.LINK);
  }

  @Override
  public int weight() {
    return 6;
  }

  @Override
  public boolean isPlainest(String variant) {
    return variant.equals(Words.of(Decoy.MIRROR));
  }

  @Override
  public List<String> simpleVariants() {
    return Stream.of(Decoy.FILE, Decoy.DANGLING, Decoy.EMPTY).map(Words::of).toList();
  }

  @Override
  public Wording describe(String variant, String entry, String decoy, boolean planted) {
    return new Wording(
        planted ? "plant" : "swap", entry + " -> " + decoy, isPlainest(variant) ? "" : variant);
  }
}
