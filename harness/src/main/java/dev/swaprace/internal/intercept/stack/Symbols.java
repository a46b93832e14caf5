package dev.swaprace.internal.intercept.stack;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Make the symbols of C++ and Rust readable. Only the names are kept, since the rest differs
 * between compilers.
 */
final class Symbols {
  private static final Pattern MANGLED = Pattern.compile("_(ZN?[KL]*(St)?|R.*?C(s\\w*?_)?)(?=\\d)");
  private static final Pattern LENGTH = Pattern.compile("\\d{1,4}");

  private Symbols() {}

  static String plain(String symbol) {
    Matcher start = MANGLED.matcher(symbol);
    if (!start.lookingAt()) {
      return symbol.replaceFirst("\\..*", "");
    }
    List<String> names = new ArrayList<>(start.group(2) == null ? List.of() : List.of("std"));
    Matcher length = LENGTH.matcher(symbol);
    for (int at = start.end(); length.region(at, symbol.length()).lookingAt(); ) {
      // Rust's newer scheme puts an underscore between a length and a name that starts with one.
      int first =
          length.end() + (symbol.startsWith("_R") && symbol.startsWith("_", length.end()) ? 1 : 0);
      at = Math.min(symbol.length(), first + Integer.parseInt(length.group()));
      names.add(symbol.substring(first, at));
      if (!symbol.startsWith("_ZN") && !symbol.startsWith("_R")) {
        break;
      }
    }
    names.removeIf(name -> name.matches("h\\p{XDigit}{16}"));
    return String.join("::", names).replace("..", "::").replaceAll("^_\\$LT\\$|\\$\\w+\\$", "");
  }
}
