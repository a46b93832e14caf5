package dev.swaprace.internal.model.secret;

import dev.swaprace.internal.model.options.Option;
import dev.swaprace.internal.model.report.Invocation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** Find the options of Swaprace's own command line whose values are withheld. */
final class TypedOptions {
  private TypedOptions() {}

  /**
   * Give the command line with each value of {@code --env}, {@code --stdin} and {@code
   * --stdin-text} changed.
   */
  static List<String> change(List<String> words, BiFunction<Option, String, String> change) {
    List<String> changed = new ArrayList<>(words);
    for (int i = 0; i < words.size() && !words.get(i).equals("--"); i++) {
      for (Option option : List.of(Option.ENV, Option.STDIN, Option.STDIN_TEXT)) {
        String flag = "--" + option.key();
        if (words.get(i).startsWith(flag + "=")) {
          changed.set(
              i, flag + "=" + change.apply(option, words.get(i).substring(flag.length() + 1)));
        } else if (words.get(i).equals(flag) && i + 1 < words.size()) {
          changed.set(i + 1, change.apply(option, words.get(i + 1)));
        }
      }
    }
    return changed;
  }

  /** Say whether one of these commands gave an option such a value. */
  static boolean has(List<Invocation> invocations, BiPredicate<Option, String> wanted) {
    // No argument can hold a NUL, so a command that is changed to hold one had such a value.
    return invocations.stream()
        .map(Invocation::command)
        .anyMatch(
            words ->
                !change(words, (option, value) -> wanted.test(option, value) ? "\0" : value)
                    .equals(words));
  }
}
