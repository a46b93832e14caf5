package dev.swaprace.internal.moves;

import dev.swaprace.internal.model.schedule.Recipe;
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
    State state = State.of(name(), variant);
    if (state == State.Plain.SAME_LINK) {
      return Moves.full(entry).linkAgain();
    }
    if (state == State.Plain.LINK_TO_ITSELF) {
      return Moves.full(entry).linkToItself();
    }
    if (state instanceof State.Link link) {
      return Moves.full(entry).linkTo(link.recipe());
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
        planted ? "plant" : "swap",
        entry + " -> " + decoy,
        isPlainest(variant)
            ? ""
            : State.of(name(), variant) instanceof State.Link link
                ? detail(link.recipe())
                : variant);
  }

  private static String fit(String name, Recipe.Shape shape) {
    boolean whole = name.equals(".");
    return switch (shape) {
      case MISSING -> whole ? "without" : "without " + name;
      case OLDER, NEWER -> (whole ? "" : "with " + name + " ") + "made " + Words.of(shape);
      default -> whole ? "as a " + Words.of(shape) : "with the " + Words.of(shape) + " " + name;
    };
  }

  private static String detail(Recipe recipe) {
    List<String> parts = new ArrayList<>(List.of(Words.of(recipe.base())));
    recipe.fits().forEach((name, shape) -> parts.add(fit(name, shape)));
    String form =
        switch (recipe.form()) {
          case PLAIN -> "";
          case RELATIVE -> "by a relative link";
          case PREFIXED -> "at a path that starts like the root's";
          case CLIMBING -> "by a link that starts with the root and climbs out";
          case CHAINED -> "by a link to a second link beside it";
          case THROUGH -> "by a link that goes through a second link beside it";
        };
    if (!form.isEmpty()) {
      parts.add(form);
    }
    return String.join(", ", parts);
  }
}
