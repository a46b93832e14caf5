package dev.swaprace.internal.system.text;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Turn enum constants into the words that users read and write, and back. */
public final class Words {
  private Words() {}

  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Read a word in any letter case, or refuse it with the valid ones. */
  public static <E extends Enum<E>> E parse(Class<E> type, String what, String word) {
    List<String> valid = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (of(constant).equals(normal(word))) {
        return constant;
      }
      valid.add(of(constant));
    }
    throw unknown(what, word, valid);
  }

  /**
   * Fold the ways in which people write one key: {@code Fail_On}, {@code fail on}, {@code failOn}.
   */
  public static String normal(String word) {
    StringBuilder out = new StringBuilder();
    char previous = ' ';
    for (char c : word.strip().toCharArray()) {
      if (Character.isUpperCase(c) && Character.isLowerCase(previous)) {
        out.append('-');
      }
      out.append(c == '_' || c == ' ' ? '-' : Character.toLowerCase(c));
      previous = c;
    }
    return out.toString();
  }

  public static UsageException unknown(String what, String word, Collection<String> valid) {
    return new UsageException(
        "Unknown " + what + " \"" + word + "\". Use one of: " + String.join(", ", valid) + ".");
  }

  /** Find the valid word that takes the fewest edits to reach. */
  public static String nearest(String word, Collection<String> valid) {
    return valid.stream()
        .min(Comparator.comparingInt(other -> distance(word, other)))
        .orElseThrow();
  }

  public static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
