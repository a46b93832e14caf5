package dev.swaprace.internal.model.schedule;

import dev.swaprace.internal.system.text.Paths;
import dev.swaprace.internal.system.text.Words;
import dev.swaprace.model.Decoy;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Describe a link and its decoy. As the variant of a move it is written as in {@code
 * mirror+relative+file=app.lock}.
 *
 * @param fits what to put in the decoy, by names relative to it, so that certain calls succeed
 *     there
 */
public record Recipe(Decoy base, Form form, SortedMap<String, Shape> fits) {
  /** The name of the second link of a chain, which lies beside the first. */
  public static final String HOP = ".swaprace-hop";

  /** The name of the directory that a link leads into when it stays inside its territory. */
  public static final String WAY = ".swaprace-way";

  /** The name of the file that keeps a directory from being empty. */
  public static final String EXTRA = "swaprace-extra";

  /**
   * Say how the link spells its destination. With all but the first, the decoy's path starts with
   * its territory's, and a real directory stays in its parent.
   */
  public enum Form {
    PLAIN,
    RELATIVE,
    PREFIXED,
    /** The territory's whole path, then {@code ..}. */
    CLIMBING,
    /** A bare name, which is itself a relative link. */
    CHAINED,
    /**
     * A name below a second link, so that neither its text nor its last component gives it away.
     */
    THROUGH
  }

  /** Say what a name in the decoy holds. A directory is empty. */
  public enum Shape {
    FILE,
    DIRECTORY,
    SOCKET,
    MISSING,
    /** What it holds already, last changed long ago. */
    OLDER,
    /** What it holds already, changed later than anything else. */
    NEWER
  }

  public static Recipe of(Decoy base) {
    return new Recipe(base, Form.PLAIN, new TreeMap<>());
  }

  public static Recipe parse(String variant) {
    List<String> parts = List.of(variant.split("\\+", -1));
    Recipe recipe = of(Words.parse(Decoy.class, "decoy", parts.get(0)));
    for (String part : parts.subList(1, parts.size())) {
      String[] fit = part.split("=", 2);
      recipe =
          fit.length == 1
              ? recipe.in(Words.parse(Form.class, "form of link", part))
              : recipe.fitted(
                  Paths.inside(fit[1].replace("%2B", "+").replace("%25", "%")),
                  Words.parse(Shape.class, "shape", fit[0]));
    }
    return recipe;
  }

  public Recipe on(Decoy other) {
    return new Recipe(other, form, fits);
  }

  public Recipe in(Form other) {
    return new Recipe(base, other, fits);
  }

  public Recipe fitted(String name, Shape shape) {
    SortedMap<String, Shape> more = new TreeMap<>(fits);
    more.put(name, shape);
    return new Recipe(base, form, more);
  }

  public String variant() {
    StringBuilder text = new StringBuilder(Words.of(base));
    if (form != Form.PLAIN) {
      text.append('+').append(Words.of(form));
    }
    fits.forEach(
        (name, shape) ->
            text.append('+')
                .append(Words.of(shape))
                .append('=')
                .append(name.replace("%", "%25").replace("+", "%2B")));
    return text.toString();
  }
}
