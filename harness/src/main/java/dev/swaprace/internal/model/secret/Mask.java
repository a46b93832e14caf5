package dev.swaprace.internal.model.secret;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Write and read what stands in the place of a withheld value. A mask's label says where a replay
 * gets the value: {@code $NAME} is a variable, and {@code --stdin#2} a piece of the input.
 */
public final class Mask {
  public static final String PLAIN = "<withheld>";

  /**
   * Labels a variable that only the option can give, since the environment has another of its name.
   */
  public static final String OPTION = "--env";

  public static final String INPUT = "--stdin";

  static final String START = "<withheld";
  static final Pattern ANY = Pattern.compile("<withheld(?::([^<>\\s]+))?>");

  private Mask() {}

  static String of(@Nullable String label) {
    return label == null ? PLAIN : START + ":" + label + ">";
  }

  public static boolean isIn(String text) {
    return text.contains(START) && ANY.matcher(text).find();
  }

  /** Leave out the labels, which depend on the environment of a run. */
  public static String plain(String text) {
    return isIn(text) ? ANY.matcher(text).replaceAll(PLAIN) : text;
  }

  public static List<String> plain(List<String> texts) {
    return texts.stream().map(Mask::plain).toList();
  }

  /** List the labels in a text. That of a plain mask is empty. */
  public static List<String> labels(String text) {
    return ANY.matcher(text).results().map(Mask::label).toList();
  }

  private static String label(MatchResult mask) {
    return Objects.requireNonNullElse(mask.group(1), "");
  }

  /** Put back each value that is known by its label. */
  public static String fill(String text, Function<String, Optional<String>> values) {
    return ANY.matcher(text)
        .replaceAll(
            mask -> Matcher.quoteReplacement(values.apply(label(mask)).orElse(mask.group())));
  }

  /** Give what the masks of one text stand for, if the other is that text in full. */
  public static Optional<List<String>> valuesIn(String masked, String full) {
    if (!isIn(masked)) {
      return masked.equals(full) ? Optional.of(List.of()) : Optional.empty();
    }
    Matcher match =
        Pattern.compile(
                Stream.of(ANY.split(masked, -1)).map(Pattern::quote).collect(joining("(.+?)")),
                Pattern.DOTALL)
            .matcher(full);
    return match.matches()
        ? Optional.of(IntStream.rangeClosed(1, match.groupCount()).mapToObj(match::group).toList())
        : Optional.empty();
  }

  /** Say whether a text may be the masked form of another. */
  public static boolean fits(String masked, String full) {
    return valuesIn(masked, full).isPresent();
  }
}
